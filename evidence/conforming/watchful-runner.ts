import { readdirSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import type { GraphRun, StepReply } from "../../conformance/profiles/graph/protocol.js";
import type { Capability } from "../../conformance/profiles/registry.js";
import { avoids, type Limits } from "../../conformance/protocol/limits.js";
import type { Json } from "../../conformance/protocol/messages.js";
import type { Step } from "../sound/runner.js";
import { ancestorsOf, Sorter } from "../sound/sorter.js";
import { inspectNodes, never } from "./watchful.js";

type Claims = readonly Capability<"graph">[];

export interface LastRun {
  params: GraphRun;
  succeeded: boolean;
  skipped: boolean;
}

/** Throws if a `graph.run` holds something that is open, not claimed or past a limit. */
export function inspectRun(run: GraphRun, claims: Claims, limits: Limits, last: LastRun | undefined): void {
  const { steps, concurrency, targets, resumes, changed, path } = run;
  const sent: Partial<Record<Capability<"graph">, boolean>> = {
    limit: concurrency !== undefined,
    refs: steps.some(({ input_map }) => input_map),
    attempts: steps.some(({ attempts }) => attempts !== undefined),
    "allow-failure": steps.some(({ allow_failure }) => allow_failure !== undefined),
    always: steps.some(({ always }) => always !== undefined),
    targets: targets !== undefined,
    resume: resumes !== undefined,
    durable: path !== undefined,
    joins: steps.some(({ join }) => join !== undefined),
    "empty-steps": steps.some(({ empty }) => empty !== undefined),
    templates: steps.some(({ templates }) => templates),
    rerun: changed !== undefined || (resumes !== undefined && last?.succeeded),
  };
  for (const [capability, isSent] of Object.entries(sent))
    never(isSent && !claims.some((claim) => claim === capability), `a field of ${capability}`);
  const readsIds = claims.includes("refs") || claims.includes("templates");
  never(readsIds && steps.some(({ id }) => id === "input" || id.includes(".")), "an open id");

  const order = inspectNodes(steps, claims, limits);
  inspectSteps(order);
  const isInvalid = (): boolean => !Array.isArray(new Sorter().arrange(steps));
  const isWork = (id: string): boolean => steps.some((step) => step.id === id && !step.empty);
  never(targets && (isInvalid() || !targets.every(isWork)), "bad targets");
  never(changed && (resumes === undefined || !changed.every(isWork)), "a bad `changed`");
  never(sent["empty-steps"] && isInvalid(), "an empty step in a graph that must be refused");
  never(sent["empty-steps"] && steps.every(({ empty }) => empty), "nothing but empty steps");
  never(path && resumes === undefined && readdirSync(path).length > 0, "a path that is not empty");
  if (resumes !== undefined) {
    const open = ["allow-failure", "always", "targets", "joins", "empty-steps"] as const;
    never(last?.skipped || open.some((capability) => sent[capability]), "a resumed run that is open");
    never(last && (last.params.run !== resumes || run.run === resumes), "a bad `resumes`");
    const own = { run: 0, resumes: 0, changed: 0 };
    never(
      last && !isDeepStrictEqual({ ...last.params, ...own }, { ...run, ...own }),
      "another run than it resumes",
    );
  }
  never((concurrency ?? 0) > (limits.workers ?? Infinity), "a concurrency past the limit");
  never(avoids(limits, "error-keys") && holdsErrorKey([run.input, steps]), "the key `error`");
}

/** `order` has dependencies first. */
function inspectSteps(order: Step[]): void {
  const joinsAndBelow = new Set<Step>();
  for (const step of order) {
    const { id, depends_on, empty, ...options } = step.node;
    const { always, join } = options;
    if (join || step.needs.some((on) => joinsAndBelow.has(on))) joinsAndBelow.add(step);
    never(always && step.dependents.length > 0, "a step that depends on an always step");
    never(join && (always || depends_on.length === 0), "a join with `always` or with no dependency");
    never(empty && Object.keys(options).length > 0, "an option on an empty step");
    inspectTemplates(step);

    const sources = sourcesOf(step);
    never(always && sources.length > 0, "a reference from an always step");
    const isDirect = (source: string): boolean => depends_on.includes(source);
    never(
      joinsAndBelow.has(step) && !sources.every(isDirect),
      "an open reference from a join or from below one",
    );
    const above = sources.every(isDirect) ? step.needs : ancestorsOf(step);
    for (const source of sources.filter((name) => name !== "input")) {
      const read = above.find(({ node }) => node.id === source)?.node;
      never(!read, `a reference to ${source}, which is no dependency`);
      never(read?.allow_failure || read?.empty, "a reference to a step that may fail or is empty");
    }
  }
}

function inspectTemplates({ node: { templates = {}, input_map = {}, depends_on } }: Step): void {
  for (const [name, parts] of Object.entries(templates)) {
    never(!/^[a-z]+$/.test(name) || Object.hasOwn(input_map, name), `a template named ${name}`);
    never(
      parts.every((part) => typeof part !== "string"),
      "a template without a literal",
    );
    for (const [place, part] of parts.entries()) {
      const literal = typeof parts[place - 1] === "object" ? /^ [a-z ]*$/ : /^[a-z ]+$/;
      const fits = typeof part === "string" ? literal.test(part) : depends_on.includes(part.output);
      never(!fits, `the part ${JSON.stringify(part)} of a template`);
    }
  }
}

/** What a step's references and templates read. */
function sourcesOf({ node: { input_map = {}, templates = {} } }: Step): string[] {
  return [
    ...Object.values(input_map).flatMap((value) =>
      typeof value === "string" && value.startsWith("$") ? value.slice(1).split(".", 1) : [],
    ),
    ...Object.values(templates).flatMap((parts) =>
      parts.flatMap((part) => (typeof part === "string" ? [] : part.output)),
    ),
  ];
}

/** Throws if a reply is one that the harness may not send. `earlier` has the step's other outputs in this series. */
export function inspectReply(
  reply: StepReply,
  { claims, limits, params }: { claims: Claims; limits: Limits; params: GraphRun },
  earlier: Json[],
): void {
  if ("error" in reply) return;
  never(reply.skipped && (!claims.includes("skips") || params.resumes !== undefined), "a skip");
  never(avoids(limits, "error-keys") && holdsErrorKey(reply.output), "the key `error`");
  never(
    earlier.some((output) => isDeepStrictEqual(output, reply.output)),
    "the same output twice",
  );
}

/** Throws if the replies have made something of the run open. */
export function inspectEnd(steps: Step[], skipped: Set<Step>, hasFailed: (step: Step) => boolean): void {
  for (const join of steps.filter(({ node }) => node.join)) {
    for (const on of join.needs) {
      const above = ancestorsOf(on);
      const isBelowFailure = above.some((step) => hasFailed(step) && !step.node.allow_failure);
      never(
        isBelowFailure && above.some((step) => skipped.has(step)),
        "a branch below both a skip and a failure",
      );
      never(skipped.has(on) && sourcesOf(join).includes(on.node.id), "a reference from a join to a skip");
    }
  }
}

function holdsErrorKey(value: unknown): boolean {
  return (
    typeof value === "object" &&
    value !== null &&
    (Object.hasOwn(value, "error") || Object.values(value).some(holdsErrorKey))
  );
}
