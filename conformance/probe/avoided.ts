// Finds the input that must be kept from an implementation, and with it `validates`.
import { type Mismatch, testCase } from "../core/case-kind.js";
import { example, fails, skipping } from "../profiles/graph/example.js";
import { scheduledRun } from "../profiles/graph/suite/scheduled-run.js";
import { PROTOCOLS } from "../profiles/registry.js";
import { type Avoidable, avoids } from "../protocol/limits.js";
import type { Trial } from "../runner/case-runner.js";
import { caseOf, NODE_CASES, nodesOf, oddParts } from "./cases.js";
import { inWords, type Prober, WARNINGS } from "./prober.js";

const INPUTS: Record<Avoidable, string> = {
  cycles: "a cycle of two",
  "self-loops": "a dependency on itself",
  "partial-cycles": "a cycle behind a node that can run",
  empty: "empty input",
  "odd-ids": "odd ids",
  repeats: "a repeated dependency",
  duplicates: "a duplicate id",
  unknown: "an unknown id",
  "fan-out": "two dependents of one",
  "error-keys": 'an output with the key "error"',
  "bad-moves": "a move that is not allowed",
  "handled-failures": "a failure with a skip or an always step",
};

const INVALID = {
  cycles: "t1:t2 t2:t1",
  "self-loops": "t1:t1",
  "partial-cycles": "t1 t2:t1,t3 t3:t2",
  duplicates: "t1 t2 t2:t1",
  unknown: "t1 t2:t1,z9",
};

/** A profile that mishandled a sort of input, and how. */
type Seen = [profile: string, mismatch: Mismatch];

function avoid(prober: Prober, name: Avoidable, [profile, mismatch]: Seen): void {
  prober.limits.avoid = [...(prober.limits.avoid ?? []), name];
  prober.report({
    conclusion: `avoid ${name}`,
    saw: `${profile}, ${inWords(INPUTS[name], mismatch)}`,
    warning: WARNINGS.input,
  });
}

/** The trial of an invalid graph. A refusal that is only worded wrongly calls for no limit, so it counts as none. */
async function tryInvalid(
  prober: Prober,
  profile: string,
  name: keyof typeof INVALID,
): Promise<Trial | undefined> {
  const trial = await prober.run(caseOf(profile, nodesOf(INVALID[name]), new Set()), ["validates"]);
  const mismatch = trial?.trace.mismatch;
  if (!trial || !mismatch || mismatch.aspect.startsWith("unrefused")) return trial;
  prober.fault(profile, INPUTS[name], mismatch);
  return { ...trial, trace: {} };
}

async function firstNotToRefuse(
  prober: Prober,
  profiles: string[],
  name: keyof typeof INVALID,
): Promise<Seen | undefined> {
  for (const profile of profiles) {
    const mismatch = (await tryInvalid(prober, profile, name))?.trace.mismatch;
    if (mismatch) return [profile, mismatch];
  }
  return undefined;
}

/** One that refuses only one of the two faults claims `validates`, and avoids the other. */
async function findValidates(prober: Prober, profile: string): Promise<void> {
  const missed: [Avoidable, Mismatch][] = [];
  const refused: string[] = [];
  let brokeDown = false;
  for (const name of ["duplicates", "unknown"] as const) {
    const { trace } = (await tryInvalid(prober, profile, name)) ?? {};
    if (trace?.mismatch) missed.push([name, trace.mismatch]);
    else if (trace) refused.push(INPUTS[name]);
    brokeDown ||= trace?.breakdown !== undefined;
  }
  const rules = PROTOCOLS.find(
    ({ name, capabilities }) => name === profile && capabilities.includes("validates"),
  );
  if (rules && refused.length > 0)
    prober.decide(rules, "validates", true, `it refused ${refused.join(" and ")}`);
  else if (rules && missed.length > 0) {
    const saw = missed.map(([name, mismatch]) => inWords(INPUTS[name], mismatch)).join("; ");
    return prober.decide(rules, "validates", false, saw, brokeDown ? WARNINGS.input : undefined);
  }
  for (const [name, mismatch] of missed) avoid(prober, name, [profile, mismatch]);
}

async function findCycles(prober: Prober, profiles: string[]): Promise<void> {
  const partial = await firstNotToRefuse(prober, profiles, "partial-cycles");
  const doubtful = partial || avoids(prober.limits, "partial-cycles");
  const whole = doubtful && (await firstNotToRefuse(prober, profiles, "cycles"));
  if (whole) return avoid(prober, "cycles", whole);
  if (partial) avoid(prober, "partial-cycles", partial);
  const loop = await firstNotToRefuse(prober, profiles, "self-loops");
  if (loop) avoid(prober, "self-loops", loop);
}

/** Sends every sort of valid input in one case, and then each alone unless that passed. */
async function findOddInput(prober: Prober, profile: string): Promise<void> {
  const claims = profile in NODE_CASES ? new Set<string>() : (prober.claims.get(profile) as Set<string>);
  const run = (parts: object[]) => prober.run(caseOf(profile, parts, claims), claims);
  const all = Object.entries(oddParts(profile, claims, prober.limits)) as [Avoidable, object[]][];
  const sorts = all.filter(([name]) => !avoids(prober.limits, name));
  const together = sorts.length > 1 ? await run(sorts.flatMap(([, parts]) => parts)) : undefined;
  const alone = together && !together.trace.mismatch ? [] : sorts;
  if (profile in NODE_CASES) alone.push(["empty", []]);
  for (const [name, parts] of alone) {
    const mismatch = (await run(parts))?.trace.mismatch;
    if (mismatch) avoid(prober, name, [profile, mismatch]);
  }
}

async function findHandledFailures(prober: Prober): Promise<void> {
  const claims = ["continue", "always", "skips"].filter((claim) => prober.claims.get("graph")?.has(claim));
  if (avoids(prober.limits, "handled-failures")) return;
  const script = claims.includes("always")
    ? example("t1 t2:t1", { t1: fails, t2: { always: true } })
    : example("t1 t2 t3:t1,t2", { t1: skipping, t2: fails });
  const mismatch = (await prober.run(testCase(scheduledRun, script), claims))?.trace.mismatch;
  if (mismatch?.aspect === "ok") avoid(prober, "handled-failures", ["graph", mismatch]);
  else if (mismatch) prober.fault("graph", INPUTS["handled-failures"], mismatch);
}

/** A limit holds for all profiles, so what one of them must avoid is not tried on the next. */
export async function findAvoided(prober: Prober, profiles: string[]): Promise<void> {
  const ofNodes = profiles.filter((profile) => profile in NODE_CASES);
  for (const profile of ofNodes) await findValidates(prober, profile);
  await findCycles(prober, ofNodes);
  if (profiles.includes("graph")) await findHandledFailures(prober);
  for (const profile of profiles) await findOddInput(prober, profile);
}
