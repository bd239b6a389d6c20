import { Flaw } from "../json/source.js";
import {
  entries,
  idText,
  keysOf,
  type ObjectValue,
  plainKey,
  quote,
  textsIn,
  type Value,
} from "../json/values.js";
import {
  dependencyList,
  edgeEnds,
  isDependencyKey,
  isMisspelling,
  type KeyTest,
  mayHoldUsersData,
  suggestsDependencies,
} from "./dependency-keys.js";

interface Options {
  /** The key that the message recommends. */
  properKey: string;
  isRead?: KeyTest;
  /** Keys that are read, but are no list of dependencies. */
  alsoRead?: KeyTest;
  /** Objects inside the tasks whose dependencies are read, or are on each other. */
  nested?: Value[];
  /** For a tool whose keys are known, so that only a misspelt or borrowed key is refused. */
  byNameOnly?: boolean;
}

/**
 * Refuses tasks that seem to keep dependencies under a key that is not read, since they would pass for
 * independent. Such a key is known by its name, or because it lists ids in a file with no dependency list beside it.
 */
export function refuseUnreadDependencies(tasks: ObjectValue[], ids: string[], options: Options): void {
  const { properKey, isRead = isDependencyKey, nested = [], byNameOnly, alsoRead } = options;
  const allKeys = keysOf(tasks);
  const unread = new Set(
    [...allKeys].filter((key) => !isRead(key) && !alsoRead?.(key) && !mayHoldUsersData(key)),
  );
  if (unread.size === 0) return;
  const suggestive = new Set([...unread].filter(suggestsDependencies));
  const hasList = (task: ObjectValue): boolean => task.keys.some(isRead);
  const besideList = keysOf(tasks.filter(hasList));
  const known = new Set(ids);
  const namesTask = (value: Value): boolean => known.has(idText(value) ?? "");
  const accountedFor = new Set([...tasks, ...nested]);

  const holdsList = (value: Value): boolean =>
    value.kind === "object" && !accountedFor.has(value) && dependencyList(value).some(namesTask);

  const byContent = (key: string, value: Value): boolean => {
    if (byNameOnly) return false;
    if (value.kind !== "list") return holdsList(value);
    const { items } = value;
    const listsIds =
      items.length > 0 && !besideList.has(key) && (items.every(namesTask) || items.every(edgeEnds));
    return listsIds || (plainKey(key) !== "dependents" && items.some(holdsList));
  };

  const byName = (task: ObjectValue, key: string, value: Value): boolean => {
    // Beside a dependency list, `dependent_tasks` is its inverse.
    if (besideList.has(key) && /^dependent(task|step)s$/.test(plainKey(key))) return false;
    const items = "items" in value ? value.items : [value];
    const listed = new Set(dependencyList(task, isRead).flatMap(textsIn));
    // `requires: ["gpu"]` in a file that has dependency lists is something else. `depnds_on` never is.
    const misnamed = plainKey(key).startsWith("depends") || isMisspelling(key);
    const replacesList = misnamed ? listed.size === 0 : besideList.size === 0 && !byNameOnly;
    if ("items" in value && items.length > 0 && replacesList) return true;
    return items.some((item) => namesTask(item) && !listed.has(idText(item) ?? ""));
  };

  for (const task of tasks) {
    for (const [key, value] of entries(task)) {
      if (!unread.has(key) || !(suggestive.has(key) ? byName(task, key, value) : byContent(key, value)))
        continue;
      throw new Flaw(
        value.at,
        `${quote(key)} looks like a list of dependencies but is not read as one; ` +
          `put them in the task's own "${properKey}", or else remove it`,
      );
    }
  }
}
