import { entries, idText, keysOf, type ObjectValue, plainKey } from "../json/values.js";

const MOST_CHOICES = 10;
const USUAL_ID_KEYS = ["taskid", "id"];
const ID_KEY = /(^|[\s_-])(id|ID)$|[a-z]I[dD]$|^(taskid|stepid|uid|uuid)$/;
/** Keys that serve as ids where there is no other, best first. */
const NAME_KEY = [
  /^(step|task|phase|stage|job)?(number|num|no)?$/,
  /^((task)?key|ref|index|order)$/,
  /name$/,
  /^(label|title)$/,
];

/**
 * The plain key that holds the tasks' ids. Of those that may, it is the one whose values the dependencies
 * name most. `named` holds the ids that they name.
 */
export function findIdKey(
  tasks: ObjectValue[],
  named: Set<string>,
  mayUseNames: boolean,
): string | undefined {
  const keys = [...keysOf(tasks)];
  const plain = keys.map(plainKey);
  const usual = USUAL_ID_KEYS.filter((key) => plain.includes(key));
  // Beside a tool, a `task_id` is more likely what the step belongs to.
  if (plain.includes("tool")) usual.reverse();
  const names = mayUseNames && usual.length === 0 ? NAME_KEY : [];
  const others = [
    ...keys.filter((key) => ID_KEY.test(key)).map(plainKey),
    ...names.flatMap((name) => plain.filter((key) => name.test(key))),
  ];
  const choices = [...new Set([...usual, ...others])].slice(0, MOST_CHOICES);
  if (choices.length === 1 && usual.length === 1) return choices[0];

  const scored = choices.flatMap((key) => {
    const values = tasks.flatMap(
      (task) => idText(entries(task).find(([own]) => plainKey(own) === key)?.[1]) ?? [],
    );
    if (values.length < tasks.length && !usual.includes(key)) return [];
    const distinct = new Set(values);
    return { key, hits: [...named].filter((id) => distinct.has(id)).length, distinct: distinct.size };
  });
  return scored.sort((a, b) => b.hits - a.hits || (usual.length === 0 ? b.distinct - a.distinct : 0))[0]?.key;
}
