import { copy, isPlainObject } from "../copy/copy.js";
import type { Dag } from "../order/dag.js";
import type { Vertex } from "../order/edges.js";
import { RefusalError } from "../order/refusals.js";
import { didYouMean, likelyMeant, listed, quote } from "../order/wording.js";
import { unrelated } from "./ancestry.js";
import type { StepResult } from "./results.js";

export type Inputs = Record<string, unknown>;
type Steps = Dag<{ id: string; inputMap?: Inputs }>;

/** One `$` string of a step's `inputMap`. */
interface Reference {
  step: Vertex;
  key: string;
  text: string;
  /** The step that is read, the run's input, or nothing where the text is an escaped dollar. */
  source: Vertex | "input" | undefined;
  path: string[];
}

export class InvalidReferenceError extends RefusalError {
  override readonly name = "InvalidReferenceError";
  readonly reason = "reference";

  constructor(
    readonly id: string,
    readonly reference: string,
    readonly suggestion: string | undefined,
    problem: string,
  ) {
    super(`step ${quote(id)} refers to ${quote(reference)}, but ${problem}`);
  }
}

/** The references of each step that has any. Refuses one that names neither the input nor a dependency. */
export function findReferences(steps: Steps): Map<Vertex, Reference[]> {
  const found = new Map<Vertex, Reference[]>();
  for (const step of steps.order) {
    const { id, inputMap } = steps.node(step);
    if (inputMap == null) continue;
    if (!isPlainObject(inputMap)) throw new TypeError(`inputMap of step ${quote(id)} must be an object`);
    const references = Object.entries(inputMap).flatMap(([key, text]) =>
      typeof text === "string" && text.startsWith("$") ? [{ step, key, text, ...parse(text, steps) }] : [],
    );
    found.set(step, references);
  }
  const all = [...found.values()].flat();
  const toSteps = all.filter(
    (each): each is Reference & { source: Vertex } => typeof each.source === "number",
  );
  const notToDependencies: Set<Reference> = unrelated(steps, toSteps);
  for (const reference of all) {
    if (reference.source !== undefined && !notToDependencies.has(reference)) continue;
    // An id may begin with a dollar, so `$$x` is an escape only once no dependency is called `$x`.
    if (!reference.text.startsWith("$$")) throw refusal(reference, steps);
    reference.source = undefined;
  }
  return found;
}

/** An id may hold dots, so the longest one that fits is meant. */
function parse(text: string, steps: Steps): Pick<Reference, "source" | "path"> {
  const parts = text.slice(1).split(".");
  if (parts[0] === "input") return { source: "input", path: parts.slice(1) };
  for (let length = parts.length; length > 0; length--) {
    const source = steps.vertices.get(parts.slice(0, length).join("."));
    if (source !== undefined) return { source, path: parts.slice(length) };
  }
  return { source: undefined, path: [] };
}

function refusal({ step, text, source }: Reference, steps: Steps): InvalidReferenceError {
  const refuse = (problem: string, meant?: string) =>
    new InvalidReferenceError(steps.id(step), text, meant, problem);
  if (source === step) return refuse("a step cannot read its own output");
  if (typeof source === "number") {
    return refuse(`does not depend on ${quote(steps.id(source))}; add it to dependsOn`);
  }
  const name = text.slice(1).split(".")[0] as string;
  const nearestFirst = [
    ...Array.from(steps.dependencies.of(step), steps.id),
    "input",
    ...steps.ids.toSpliced(step, 1),
  ];
  const likely = likelyMeant(name, nearestFirst);
  const meant = likely && `$${likely}${text.slice(1 + name.length)}`;
  const advice = didYouMean(meant) || `; for a literal dollar write ${quote(`$${text}`)}`;
  return refuse(`there is no step ${quote(name)}${advice}`, meant);
}

/** A step's inputs, as a copy that it may edit. Throws where a path is missing. */
export function resolveInputs(
  id: string,
  inputMap: Inputs,
  references: readonly Reference[],
  read: (source: Vertex | "input") => StepResult,
): Inputs {
  const inputs = { ...inputMap };
  for (const reference of references) {
    const { key, text, source } = reference;
    inputs[key] = source === undefined ? text.slice(1) : follow(id, reference, read(source));
  }
  return copy(inputs);
}

/** What a step's inputs are made from, apart from other steps: its `inputMap`, and what it reads of the input. */
export function ownInputs(inputMap: Inputs, references: readonly Reference[], input: StepResult): unknown {
  const read = references.flatMap((each) =>
    each.source === "input" ? [[each.key, follow("", each, input)]] : [],
  );
  return [inputMap, Object.fromEntries(read)];
}

function follow(id: string, { text, path }: Reference, source: StepResult): unknown {
  // Behind `allowFailure` or `always`, a step runs although its source gave no output.
  if (source.status !== "ok") return undefined;
  let value = source.output;
  for (const [depth, part] of path.entries()) {
    if (!has(value, part)) {
      const reached = text.slice(0, -path.slice(depth).join(".").length - 1);
      throw new Error(
        `step ${quote(id)} refers to ${quote(text)}, but ${reached} has no ${quote(part)}: ${contents(value)}`,
      );
    }
    value = value[part];
  }
  return value;
}

function has(value: unknown, part: string): value is Inputs {
  if (typeof value !== "object" || value === null || !Object.hasOwn(value, part)) return false;
  return !Array.isArray(value) || /^\d+$/.test(part);
}

function contents(value: unknown): string {
  if (value == null) return `it is ${value}`;
  if (typeof value !== "object") return `it is a ${typeof value}`;
  if (Array.isArray(value)) return `it is an array of length ${value.length}`;
  const keys = Object.keys(value);
  return keys.length === 0 ? "it has no keys" : `its keys are ${listed(keys)}`;
}
