import { Flaw } from "../json/source.js";
import type { Value } from "../json/values.js";
import type { Node } from "./node.js";

/** The top-level values of a file. */
export type Documents = [Value, ...Value[]];

export interface WrittenNode extends Node {
  at: number;
}

/** `id` depends on `on`. Either may name no task. */
export interface WrittenEdge {
  id: string;
  on: string;
  at: number;
}

/** Something to tell the user that does not make the graph invalid. */
export interface Warning {
  at: number;
  message: string;
  /** Whether the graph rests on an assumption, which is too weak a ground to run tools on. */
  assumed?: boolean;
  /** Whether it tells of dependencies that are not in the graph. */
  unread?: boolean;
}

/** What was taken for a plan's tasks, ids and dependencies, each where it is not the usual one. */
export interface Found {
  tasks_at?: string;
  ids_under?: string;
  dependencies_under?: string[];
}

/** Such as `tasks at phases[].tasks`, for a message. */
export function describeFound({ tasks_at, ids_under, dependencies_under }: Found = {}): string[] {
  return [
    tasks_at && `tasks at ${tasks_at}`,
    ids_under && `ids under ${ids_under}`,
    dependencies_under && `dependencies under ${dependencies_under.join(" and ")}`,
  ].flatMap((part) => part || []);
}

/** What a reader finds. Every `at` is an offset in the text. */
export interface WrittenGraph {
  nodes: WrittenNode[];
  /** Dependencies that are written apart from their tasks. */
  edges?: WrittenEdge[];
  /** Dependencies on tasks that the format allows to be in another project. */
  external?: WrittenEdge[];
  /** The same tasks, each with those whose failure takes it down, where that differs from its dependencies. */
  failsWith?: Node[];
  /** For an id that is not in the file, the id that the format suggests was meant. */
  suggestions?: Map<string, string>;
  found?: Found;
  warnings?: Warning[];
}

export interface Format {
  recognises(documents: Documents): boolean;
  read(documents: Documents): WrittenGraph;
}

export function onlyDocument([first, second]: Documents): Value {
  if (second) throw new Flaw(second.at, "a second document begins here; a file holds one graph");
  return first;
}

/** The items of a file that is one list, or that has one item a line. */
export function records(documents: Documents): Value[] {
  const [first] = documents;
  if (first.kind !== "list") return documents;
  onlyDocument(documents);
  return first.items;
}
