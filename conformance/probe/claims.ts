// Finds the claims that show in an ordinary run.
import { type TestCase, testCase } from "../core/case-kind.js";
import { drawFor } from "../generators/random.js";
import { largeShape, range, shuffled } from "../generators/shapes.js";
import { example, fails } from "../profiles/graph/example.js";
import { graph } from "../profiles/graph/protocol.js";
import { profile, scheduledRun } from "../profiles/graph/suite/scheduled-run.js";
import type { GraphTrace } from "../profiles/graph/trace.js";
import { mostNodes } from "../profiles/nodes/limits.js";
import { order } from "../profiles/order/protocol.js";
import { tracker } from "../profiles/tracker/protocol.js";
import type { ClaimRules } from "../protocol/claims.js";
import { adding, caseOf, change, historyOf, NODE_CASES, nodesOf } from "./cases.js";
import { inWords, type Prober } from "./prober.js";

interface Question {
  claim: string;
  given: string;
  /** What was seen if every case passes. */
  held: string;
  cases: TestCase[];
  /** The aspects of the mismatches that say no. Any other is a fault, and leaves the claim as it was. */
  denials?: string[];
  /** The claims to run under, besides this one. */
  under?: string[];
  /** The most runs that the first case takes. */
  runs?: number;
}

const FEW_STEPS = 4;
const NODES_TO_SORT = 40;

/** Whether the claim holds, if that could be seen. */
async function ask(prober: Prober, rules: ClaimRules, question: Question): Promise<boolean | undefined> {
  const { claim, given, held, cases, denials = [claim], under = [], runs } = question;
  for (const [index, each] of cases.entries()) {
    const trial = await prober.run(each, [claim, ...under], index === 0 ? runs : 1);
    if (!trial) return undefined;
    const { mismatch, breakdown } = trial.trace;
    if (!mismatch) continue;
    if (breakdown || !(denials.length === 0 || denials.includes(mismatch.aspect)))
      return void prober.fault(rules.name, given, mismatch);
    prober.decide(rules, claim, false, inWords(given, mismatch));
    return false;
  }
  prober.decide(rules, claim, true, `given ${given}, ${held}`);
  return true;
}

/** Whether it gets a plain case right. If not, no other case would show what is wrong with it. */
async function works(prober: Prober, name: string): Promise<boolean> {
  const claims = name in NODE_CASES ? new Set<string>() : (prober.claims.get(name) as Set<string>);
  const parts = name in NODE_CASES ? nodesOf("t1 t2:t1") : adding(name, "t1 t2:t1");
  const mismatch = (await prober.run(caseOf(name, parts, claims), claims))?.trace.mismatch;
  if (mismatch) prober.fault(name, "a chain of two", mismatch);
  return !mismatch;
}

/** A tree is the second choice, for a sorter that takes no fan-out: on one, a depth-first search can look stable. */
async function findStable(prober: Prober): Promise<boolean> {
  const width = Math.min(NODES_TO_SORT, mostNodes(prober.limits));
  const given = `${width} shuffled nodes`;
  for (const shape of ["comb", "tree"] as const) {
    const nodes = drawFor(["stable"], (random) =>
      random.shuffle(
        shuffled(random, largeShape(random, shape, { depth: width, width }), (place) => `t${place}`),
      ),
    );
    const trial = await prober.run(caseOf("order", nodes, new Set()), ["stable"]);
    const mismatch = trial?.trace.mismatch;
    if (trial && (!mismatch || mismatch.aspect === "stable")) {
      const saw = mismatch
        ? "it broke a tie in another way than by position"
        : "it broke every tie by position";
      prober.decide(order, "stable", !mismatch, `given ${given}, ${saw}`);
      return true;
    }
    if (mismatch && shape === "tree") prober.fault("order", given, mismatch);
  }
  return false;
}

async function findForcing(prober: Prober): Promise<void> {
  const moves = [change("t4", "SUCCEEDED"), change("t3", "IN_PROGRESS"), change("t2", "READY_TO_EXECUTE")];
  const steps = [...adding("tracker", "t1 t2:t1 t3:t2 t4:t3"), ...moves];
  const given = "blocked tasks to move forward";
  const claims = prober.claims.get("tracker")?.has("strict") ? ["strict", "forced"] : ["forced", "strict"];
  for (const claim of claims) {
    const held = claim === "strict" ? "it moved none" : "it moved them";
    const cases = [historyOf("tracker", steps, [claim])];
    if (await ask(prober, tracker, { claim, given, held, cases, denials: [] })) return;
  }
}

const roots = (count: number): string[] => range(count).map((position) => `a${position + 1}`);

/** How many independent steps it starts while none is answered, if it stops short of them all. */
async function poolSize(prober: Prober): Promise<number | undefined> {
  const most = Math.min(profile.sizes.width, mostNodes(prober.limits), prober.limits.workers ?? Infinity);
  // A slow runner that takes one step at a time is spared the wide case.
  const first = prober.claims.get("graph")?.has("parallel") ? most : Math.min(FEW_STEPS, most);
  for (const width of new Set([first, most])) {
    const trial = await prober.run(testCase(scheduledRun, example(roots(width).join(" "))), ["parallel"]);
    const { mismatch, timeline = [] } = (trial?.trace ?? {}) as Partial<GraphTrace>;
    if (mismatch?.aspect === "parallel") return timeline.filter(({ event }) => event === "started").length;
    if (mismatch) return void prober.fault("graph", `${width} independent steps`, mismatch);
  }
  return undefined;
}

async function findPace(prober: Prober): Promise<void> {
  const size = await poolSize(prober);
  if (size === 1) return prober.decide(graph, "parallel", false, "it ran independent steps one at a time");
  const { limits } = prober;
  const { workers: given } = limits;
  limits.workers = size ?? given;
  // One step more than the pool holds shows whether a free slot is filled.
  const width = Math.min((limits.workers ?? 1) + 1, mostNodes(limits) - 2);
  const question = {
    given: "two levels of steps",
    cases: [testCase(scheduledRun, example(`${roots(width).join(" ")} b1:a1 b2:a2`))],
    denials: ["eager", "parallel"],
    under: ["parallel"],
  };
  const holds =
    (await ask(prober, graph, {
      ...question,
      claim: "eager",
      held: "none waited for the rest of the first",
    })) ||
    (await ask(prober, graph, {
      ...question,
      claim: "parallel",
      held: "it ran each level's steps together",
    }));
  if (!holds) limits.workers = given;
  else prober.claims.get("graph")?.add("parallel");
  if (holds && size)
    prober.report({
      conclusion: `workers ${size}`,
      saw: `it started ${size} independent steps, and then waited`,
    });
}

async function findFailurePolicy(prober: Prober): Promise<void> {
  const claims = prober.claims.get("graph") as Set<string>;
  // Two steps fail, so that in any order some step is still to start after a failure.
  const failing = { a1: fails, a2: fails };
  const script = example("a1 a2 a3 b3:a3", failing, { settle: "replies" });
  const given = "failing steps beside others";
  const pace = claims.has("parallel") ? ["parallel"] : [];
  const goingOn = { claim: "continue", held: "it ran the others", cases: [testCase(scheduledRun, script)] };
  if ((await ask(prober, graph, { ...goingOn, given, under: pace })) !== false) return;

  const inOneSlot = example("a1 a2", failing, { concurrency: 1, settle: "result" });
  const scripts = [{ ...script, recheck: true as const }, ...(claims.has("limit") ? [inOneSlot] : [])];
  const cases = scripts.map((each) => testCase(scheduledRun, each));
  const stopping = { claim: "fail-fast", held: "it started no more", cases, runs: 2 };
  await ask(prober, graph, { ...stopping, given, under: [...pace, "limit"] });
}

/** Finds a profile's claims other than `validates`, and says whether it works well enough to be probed further. */
export async function findClaims(prober: Prober, name: string): Promise<boolean> {
  if (name === "order") return findStable(prober);
  if (!(await works(prober, name))) return false;
  if (name === "tracker") await findForcing(prober);
  if (name === "graph") for (const find of [findPace, findFailurePolicy]) await find(prober);
  return true;
}
