import { distance } from "fastest-levenshtein";
import { Flaw } from "../json/source.js";
import {
  asId,
  entries,
  field,
  idText,
  type ObjectValue,
  plainKey,
  quote,
  same,
  type Value,
} from "../json/values.js";

export type KeyTest = (key: string) => boolean;

const USUAL = new Set(["dependson", "dependencies", "depends", "deps"]);
const SYNONYM =
  /^(dep|dependency|dependenton|dependsupon|dependent(task|step)?ids|(depends?on|dependency|dep|prereq(uisite)?|predecessor|upstream|blockedby|requires|needs|(run)?after|waits?(for|on))(task|step|phase|node)?(id)?s?|(task|step|phase)dep(endencie)?s)$/;
const SUGGESTIVE =
  /^depend(?!ents$|entcount|encycount)|prereq|^(requires|needs?|(run)?after|parents)$|upstream|blockedby|predecessor|waits?(for|on)/;

/** The keys that hold a task's dependencies in every format. */
export const isDependencyKey: KeyTest = (key) => USUAL.has(plainKey(key));

/** Other names that plans give to a task's dependencies. Some, such as `requires`, may also mean something else. */
export const isSynonym: KeyTest = (key) => SYNONYM.test(plainKey(key));

/** Keys that list the tasks which depend on this one. */
export const isInverseKey: KeyTest = (key) =>
  /^((un)?blocks|blocking|dependents|succ(essors)?|downstream(task)?(id)?s?|(required|needed)by)$/.test(
    plainKey(key),
  );

/** Keys whose values may be ids by chance. */
export const mayHoldUsersData: KeyTest = (key) =>
  /^(tags|labels|arguments|args|inputmap|attributes)$/.test(plainKey(key));

/** The ids in a text that should have been a list, such as `a, b` or `a && b`. */
export const splitIds = (text: string): string[] =>
  text
    .split(/[,;&|]/.test(text) ? /[,;&|]/ : /\s/)
    .flatMap((part) => part.replace(/^[\s["']+|(?<![\s\]"'])[\s\]"']+$/g, "") || []);

export const isMisspelling: KeyTest = (key) =>
  /^.{7,14}$/.test(plainKey(key)) &&
  plainKey(key) !== "dependents" &&
  ["dependson", "dependencies"].some((usual) => distance(plainKey(key), usual) <= 2);

export const suggestsDependencies: KeyTest = (key) =>
  isDependencyKey(key) || isSynonym(key) || SUGGESTIVE.test(plainKey(key)) || isMisspelling(key);

/** The entries of a task's dependency list. One entry stands for a list of one. */
export function dependencyList(task: ObjectValue, isKey = isDependencyKey): Value[] {
  let found: { key: string; items: Value[] } | undefined;
  task.keys.forEach((key, index) => {
    const value = task.items[index] as Value;
    if (!isKey(key) || (value.kind === "null" && found?.key !== key)) return;
    const blank = value.kind === "null" || (value.kind === "string" && value.text === "");
    const items = value.kind === "list" ? value.items : blank ? [] : [value];
    if (found && !same({ kind: "list", at: 0, items }, { kind: "list", at: 0, items: found.items })) {
      throw new Flaw(value.at, `${quote(found.key)} and ${quote(key)} give different dependencies; keep one`);
    }
    found = { key, items };
  });
  return found?.items ?? [];
}

/** The ids that a task depends on. An entry may be an object: `{"task_id": "a"}` or `{"requires": ["a"]}`. */
export function dependencyIds(task: ObjectValue, isKey = isDependencyKey): string[] {
  return dependencyList(task, isKey).flatMap((entry) => {
    if (entry.kind !== "object") return asId(entry, "a dependency");
    if (entry.keys.length === 0) return [];
    const type = idText(field(entry, "type") ?? field(entry, "dependencytype")) ?? "";
    if (/^(relate|parent|child|discovered|duplicate)/i.test(type)) {
      throw new Flaw(
        entry.at,
        `a link of type ${quote(type)} may be no dependency; remove the link or its type`,
      );
    }
    const holdsIds: KeyTest = (key) => isDependencyKey(key) || isSynonym(key);
    if (entry.keys.some(holdsIds)) return dependencyIds(entry, holdsIds);
    const [, id] =
      entries(entry).find(([key]) => /^(id|(task|step|phase|node|job)(id|key)?)$/.test(plainKey(key))) ?? [];
    return asId(id ?? entry, "a dependency");
  });
}

/** The two ends of an object such as `{"from": "a", "to": "b"}`, with their keys. */
export function edgeEnds(value: Value): [[string, Value], [string, Value]] | undefined {
  if (value.kind !== "object") return undefined;
  const end = (name: RegExp) => entries(value).find(([key]) => name.test(plainKey(key)));
  const from = end(/^(source|from|predecessor)(task|step|node)?(id)?$/);
  const to = from && end(/^(target|to|successor)(task|step|node)?(id)?$/);
  return to && [from, to];
}
