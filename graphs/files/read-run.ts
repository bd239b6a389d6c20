import { isNumber, LosslessNumber } from "lossless-json";
import { readPlan } from "./formats/plan.js";
import { readInput } from "./input.js";
import { Flaw } from "./json/source.js";
import {
  asObject,
  entries,
  field,
  mismatch,
  type ObjectValue,
  plainKey,
  quote,
  requiredId,
  type Value,
} from "./json/values.js";
import { recogniseTool } from "./recognise.js";

export interface RunStep {
  id: string;
  tool: string;
  /** A number that JavaScript would not print as it was written, such as `3.0`, is a LosslessNumber. */
  arguments: Record<string, unknown>;
  depends_on: string[];
}

export interface RunTask {
  task_id: string;
  description: string;
  depends_on: string[];
}

export type RunFile = { plan: RunStep[] } | { tasks: RunTask[] };

/** Reads a plan or a planner's tasks, from stdin for `-`. Whether the graph is valid is left to the runner. */
export function readRunFile(path: string): Promise<RunFile> {
  return readInput(path, ({ documents, tasks }) => {
    const tool = recogniseTool(documents);
    if (tool) {
      throw new Flaw(
        documents[0].at,
        `the ${tool} format names nothing to run; give a plan or a planner's tasks, or use dagcheck inspect`,
      );
    }
    const { format, nodes, edges: [ownerless] = [], warnings = [] } = readPlan(documents, tasks);
    if (ownerless)
      throw new Flaw(ownerless.at, `${quote(ownerless.id)} has dependencies here, but is not a task`);
    const assumption = warnings.find(({ assumed }) => assumed);
    if (assumption)
      throw new Flaw(assumption.at, `${assumption.message}; to run it, give each task its own "depends_on"`);
    if (format === "planner") {
      return {
        tasks: nodes.map(({ id, depends_on, step }) => ({
          task_id: id,
          description: readDescription(step),
          depends_on,
        })),
      };
    }
    return {
      plan: nodes.map(({ id, depends_on, step }) => ({
        id,
        tool: requiredId(step, "tool", "step"),
        arguments: readArguments(step),
        depends_on,
      })),
    };
  });
}

function readDescription(task: ObjectValue): string {
  const description = field(task, "description") ?? field(task, "instruction");
  if (description && !("text" in description)) throw mismatch(description, '"description"', "a string");
  return description?.text ?? "";
}

function readArguments(step: ObjectValue): Record<string, unknown> {
  const value = field(step, "arguments");
  if (value) return toObject(asObject(value, '"arguments"'));
  for (const [key, other] of entries(step)) {
    if (other.kind !== "null" && /^(arg|param|(tool)?input|kwargs)/.test(plainKey(key))) {
      throw new Flaw(other.at, `${quote(key)} is not read; a tool's arguments go under "arguments"`);
    }
  }
  return {};
}

function toObject(value: ObjectValue): Record<string, unknown> {
  const seen = new Set<string>();
  // `fromEntries` defines each key, so `__proto__` is a key like any other.
  return Object.fromEntries(
    entries(value).map(([key, item]) => {
      if (seen.has(key)) throw new Flaw(item.at, `${quote(key)} is given twice; keep one`);
      seen.add(key);
      return [key, toData(item)];
    }),
  );
}

function toData(value: Value): unknown {
  switch (value.kind) {
    case "object":
      return toObject(value);
    case "list":
      return value.items.map(toData);
    case "string":
      return value.text;
    case "number": {
      if (!isNumber(value.text)) {
        throw new Flaw(
          value.at,
          `${value.text} is a number only in YAML; write it as JSON would, or in quotes`,
        );
      }
      const number = Number(value.text);
      // Past 2^53 an integer may print back the same and still not be the number that was written.
      const exact =
        String(number) === value.text && (Number.isSafeInteger(number) || /[.e]/.test(value.text));
      return exact ? number : new LosslessNumber(value.text);
    }
    default:
      return value.kind === "null" ? null : value.text.toLowerCase() === "true";
  }
}
