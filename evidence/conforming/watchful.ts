import { visit } from "jsonc-parser";
import type { Capability } from "../../conformance/profiles/registry.js";
import { type Avoidable, avoids, type Limits } from "../../conformance/protocol/limits.js";
import type { Node } from "../../conformance/protocol/messages.js";
import type { Patch } from "../sound/fault.js";
import type { List } from "../sound/list.js";
import type { Planner } from "../sound/planner.js";
import type { Row } from "../sound/settler.js";
import { levelsOf, Sorter, type Vertex } from "../sound/sorter.js";

// Each of these makes an implementation crash on anything that the spec leaves open or that it did not claim.

type Claims = readonly Capability[];

/** Without `scale`, an implementation may recurse on Python's stack, two frames a node, or walk every path. */
const DEEPEST = 450;
const MOST_PATHS = 2 ** 24;

export function never(sent: unknown, what: string): void {
  if (sent) throw new Error(`the suite sent ${what}`);
}

/** Runs `look` before each call of a method. */
function before<Subject, Name extends keyof Subject>(
  subject: Subject,
  name: Name,
  look: (...args: Subject[Name] extends (...args: infer Args) => unknown ? Args : never) => void,
): void {
  const method = subject[name] as (...args: unknown[]) => unknown;
  Object.assign(subject as Patch<object>, {
    [name]: (...args: Parameters<typeof look>) => {
      look(...args);
      return method.apply(subject, args);
    },
  });
}

export function inspectNodes<N extends Node>(nodes: N[], claims: Claims, limits: Limits): Vertex<N>[] {
  const sorter = new Sorter();
  never(
    nodes.some(({ id, depends_on }) => id === "" || depends_on.includes("")),
    "an empty id",
  );
  const validates = claims.includes("validates");
  never((!validates || avoids(limits, "duplicates")) && sorter.duplicate(nodes), "a duplicate id");
  never((!validates || avoids(limits, "unknown")) && sorter.unknown(nodes), "an unknown dependency");
  const order = sorter.kahn(sorter.wire(nodes));
  const ids = nodes.flatMap(({ id, depends_on }) => [id, ...depends_on]);
  never(nodes.length > (limits.nodes ?? Infinity), "more nodes than the limit");
  never(avoids(limits, "cycles") && order.length < nodes.length, "a cycle");
  const edges = nodes.flatMap(({ depends_on }) => [...new Set(depends_on)]);
  const avoided = (name: Avoidable, sent: () => boolean, what: string): void =>
    never(avoids(limits, name) && sent(), what);
  avoided("self-loops", () => nodes.some(({ id, depends_on }) => depends_on.includes(id)), "a self-loop");
  avoided(
    "partial-cycles",
    () => order.length < nodes.length && nodes.some(({ depends_on }) => depends_on.length === 0),
    "a cycle beside a node with no dependency",
  );
  avoided("repeats", () => nodes.length + edges.length < ids.length, "a repeated dependency");
  avoided("fan-out", () => new Set(edges).size < edges.length, "a second dependent");
  avoided("empty", () => nodes.length === 0, "an empty graph");
  never(avoids(limits, "odd-ids") && !ids.every((id) => /^[a-z][0-9]+$/.test(id)), "an odd id");
  if (claims.includes("scale")) return order;
  const paths = new Map<Vertex, number>();
  for (const vertex of order)
    paths.set(
      vertex,
      vertex.needs.reduce((sum, needed) => sum + (paths.get(needed) ?? 0), 1),
    );
  never(
    [...paths.values()].some((count) => count > MOST_PATHS),
    "a graph with too many paths to walk",
  );
  never(
    [...levelsOf(order).values()].some((level) => level > DEEPEST),
    "a graph too deep for recursion",
  );
  return order;
}

export function watchSorter(sorter: Sorter, claims: Claims, limits: Limits): Sorter {
  before(sorter, "sort", (nodes) => inspectNodes(nodes, claims, limits));
  return sorter;
}

/** Whether JSON parsers disagree on a text. */
function disputed(text: string): boolean {
  const lone = (string: string): boolean => /\p{Surrogate}/u.test(string);
  try {
    JSON.parse(text.replace(/\b(NaN|Infinity)\b/g, "0"));
  } catch {
    return lone(text);
  }
  let found = false;
  const keys: Set<string>[] = [];
  visit(text, {
    onError() {
      found = true;
    },
    onObjectBegin: () => void keys.push(new Set()),
    onObjectEnd: () => void keys.pop(),
    onObjectProperty(key) {
      found ||= lone(key) || keys.at(-1)?.has(key) === true;
      keys.at(-1)?.add(key);
    },
    onLiteralValue(value: unknown, offset, length) {
      const integer = /^-?\d+$/.test(text.slice(offset, offset + length));
      if (typeof value === "string") found ||= lone(value);
      if (typeof value === "number") found ||= integer ? Math.abs(value) > 2 ** 53 : !Number.isFinite(value);
    },
  });
  return found;
}

export function watchPlanner(planner: Planner, claims: Claims, limits: Limits): Planner {
  let ids = new Set<string>();
  before(planner, "execute", (plan) => {
    inspectNodes(plan, [...claims, "validates"], limits);
    ids = new Set(plan.map(({ id }) => id));
  });
  before(planner, "named", (text) => {
    const id = text.slice(1);
    never(
      text.startsWith("$") && ids.has(id) && planner.results.get(id)?.status !== "ok",
      `the open reference ${text}`,
    );
  });
  before(planner, "parse", (output) => never(disputed(output), `the open output ${output}`));
  return planner;
}

const METHODS = {
  render: "render",
  retry: "retry",
  causes: "causes",
  link: "edges",
  next: "queue",
  claim: "queue",
} as const;

export function watchList(list: List, claims: Claims, limits: Limits): List {
  for (const [method, claim] of Object.entries(METHODS)) {
    before(list, method as keyof typeof METHODS, () => never(!claims.includes(claim), `tracker.${method}`));
  }
  const naming = (...ids: number[]): void =>
    never(avoids(limits, "unknown") && ids.some((id) => !list.find(id)), "an unknown id");
  function depending(id: number, on: number): void {
    const waiters = list.find(on)?.waiters ?? [];
    never(avoids(limits, "self-loops") && id === on, "a task that depends on itself");
    never(avoids(limits, "fan-out") && waiters.some((waiter) => waiter.id !== id), "a second dependent");
  }
  function closing(id: number | undefined, on: number): void {
    const [row, other] = [list.find(id ?? 0), list.find(on)];
    const isRoot = (each: Row): boolean =>
      each !== row && each.depends_on.length + each.subtasks.length === 0;
    if (avoids(limits, "partial-cycles") && row && other && list.path(other, row))
      never([...list.rows.values()].some(isRoot), "a cycle beside a task with no prerequisite");
  }
  for (const method of ["get", "retry", "causes"] as const) before(list, method, naming);
  before(list, "link", (id, on) => {
    naming(id, on);
    depending(id, on);
    closing(id, on);
    never(avoids(limits, "repeats") && list.find(id)?.depends_on.includes(on), "a repeated link");
  });
  before(list, "add", ({ description, depends_on, priority, parent }) => {
    naming(...depends_on, ...(parent === undefined ? [] : [parent]));
    for (const on of depends_on) depending(list.nextId, on);
    for (const on of depends_on) closing(parent, on);
    never(avoids(limits, "repeats") && new Set(depends_on).size < depends_on.length, "a repeated dependency");
    never(list.rows.size >= (limits.nodes ?? Infinity), "more tasks than the limit");
    never(avoids(limits, "empty") && description === "", "an empty description");
    never(priority !== undefined && !claims.includes("queue"), "a priority");
    never(parent !== undefined && !claims.includes("subtasks"), "a parent");
  });
  before(list, "change", (id, status) => {
    naming(id);
    const row = list.find(id);
    const isMade = row && list.forward(row, status) && (status === "FAILED" || !list.onlyFails(row));
    never(avoids(limits, "bad-moves") && !isMade, `a bad move to ${status}`);
    const neither = !claims.includes("forced") && !claims.includes("strict");
    never(
      neither && list.find(id)?.status === "BLOCKED" && status !== "FAILED",
      `a blocked task to ${status}`,
    );
  });
  return list;
}
