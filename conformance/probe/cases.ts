// The cases that a probe sends. Each has only what it asks about: ids are like `a1`, and nothing has two dependents.
import { type TestCase, testCase } from "../core/case-kind.js";
import { ID_FAMILIES } from "../generators/awkward.js";
import { example, gives } from "../profiles/graph/example.js";
import { bareScript, type ScriptedStep, withSteps } from "../profiles/graph/script.js";
import { profile as graph, scheduledRun } from "../profiles/graph/suite/scheduled-run.js";
import { KINDS } from "../profiles/index.js";
import { chainOf, MIXED_IDS } from "../profiles/nodes/listed.js";
import { sort } from "../profiles/order/sort.js";
import { execution } from "../profiles/plan/execution.js";
import { referring } from "../profiles/plan/listed.js";
import type { Claims } from "../protocol/claims.js";
import type { Avoidable, Limits } from "../protocol/limits.js";
import type { Node } from "../protocol/messages.js";

type Step = Node & Partial<ScriptedStep>;

/** In `a1 b1:a1`, the node `b1` depends on `a1`. */
export function nodesOf(text: string): Node[] {
  return example(text).nodes.map(({ id, depends_on }) => ({ id, depends_on }));
}

export const NODE_CASES: Record<string, (nodes: Step[]) => TestCase> = {
  order: (nodes) => testCase(sort, { nodes }),
  plan: (nodes) => testCase(execution, referring(nodes)),
  graph: (nodes) =>
    testCase(
      scheduledRun,
      withSteps(bareScript(nodes), ({ id }) => ({ ...nodes.find((node) => node.id === id && node.reply) })),
    ),
};

/** Calls as a saved case of `tracker` or `board` has them. */
export function historyOf(profile: string, steps: object[], claims: Iterable<string>): TestCase {
  const kind = KINDS.get(profile) as TestCase["kind"];
  return { kind, data: kind.schema.parse({ steps, watch: "calls", claims: [...claims] }) };
}

/** The calls that add these nodes as tasks. */
export function adding(profile: string, text: string): object[] {
  const key = profile === "board" ? "id" : "name";
  return nodesOf(text).map(({ id, depends_on }) => ({ op: "add", [key]: id, on: depends_on }));
}

export const change = (task: string, status: string): object => ({ op: "change", task, status });

/** The nodes or calls that try each sort of valid input. They share no id, so that one case can hold them all. */
export function oddParts(
  profile: string,
  claims: Claims,
  { nodes }: Limits,
): Partial<Record<Avoidable, object[]>> {
  const make = (text: string): object[] => (profile in NODE_CASES ? nodesOf(text) : adding(profile, text));
  const links = claims.has("edges") || claims.has("link");
  const link = (id: string, on: string): object[] =>
    links ? [{ op: "link", [profile === "board" ? "id" : "task"]: id, on }] : [];
  const shared = {
    "fan-out": make("t1 t2:t1 t3:t1"),
    repeats: [...make("t4 t5:t4,t4"), ...link("t5", "t4")],
  };
  if (profile in NODE_CASES) {
    const families = ID_FAMILIES.map((family) => family.filter(graph.allowsId));
    // Joined into one id, a family still has every character that a system might reserve.
    const ids = [...MIXED_IDS, ...families.flatMap((family) => [...family.slice(0, 2), family.join("")])];
    const odd = chainOf([...new Set(ids)].slice(0, nodes));
    const errors = nodesOf("t6 t7:t6").map((node) => ({ ...node, ...gives({ error: "none" }) }));
    return { ...shared, "odd-ids": odd, ...(profile === "graph" && { "error-keys": errors }) };
  }
  return {
    ...shared,
    ...(links && { "self-loops": [...make("t6"), ...link("t6", "t6")] }),
    ...(profile === "tracker" && {
      empty: [{ op: "add", name: "t7", description: "", on: [] }],
      "bad-moves": [...make("t8"), ...["SUCCEEDED", "IN_PROGRESS", "FAILED"].map((to) => change("t8", to))],
      unknown: [
        { op: "add", name: "t9", on: [99] },
        { op: "get", task: 99 },
      ],
    }),
  };
}

export function caseOf(profile: string, parts: object[], claims: Claims): TestCase {
  return NODE_CASES[profile]?.(parts as Step[]) ?? historyOf(profile, parts, claims);
}
