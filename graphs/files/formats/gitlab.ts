import { MAX_VALUES, TOO_MANY_DEPENDENCIES } from "../json/limits.js";
import { Flaw } from "../json/source.js";
import {
  asId,
  asList,
  asObject,
  entries,
  field,
  has,
  idText,
  itemsOf,
  quote,
  type Value,
} from "../json/values.js";
import { type Format, onlyDocument, type Warning } from "./format.js";
import { areNamedTasks, readNamedTasks } from "./named-tasks.js";

const NOT_A_JOB =
  /^(\.|(default|include|stages|variables|workflow|image|services|cache|(before|after)_script)$)/;

export const gitlab: Format = {
  recognises: ([root]) =>
    areNamedTasks(root, ["script", "trigger", "extends"], "needs", "dependencies") &&
    !["tasks", "steps", "nodes", "plan", "jobs"].some((key) => field(root, key)?.kind === "list"),

  read(documents) {
    // A `spec` document may come first, and declares inputs.
    const [first, second, ...rest] = documents;
    const root = asObject(
      onlyDocument(second && has(first, "spec") ? [second, ...rest] : documents),
      "the file",
    );
    const byName = new Map(entries(root));
    const jobs = entries(root).filter(([name, job]) => job.kind === "object" && !NOT_A_JOB.test(name));
    const warnings: Warning[] = [];

    /** A job's own value for a key, or else that of the last template that it extends. */
    const setting = (job: Value, key: string, seen = new Set<Value>()): Value | undefined => {
      if (has(job, key) || seen.has(job) || seen.size > 100) return field(job, key);
      seen.add(job);
      const bases = itemsOf(field(job, "extends")).flatMap((name) => byName.get(idText(name) ?? "") ?? []);
      return bases.reduceRight<Value | undefined>(
        (found, base) => found ?? setting(base, key, seen),
        undefined,
      );
    };
    const listed = asList(field(root, "stages"), '"stages"').map((stage) => asId(stage, "a stage"));
    const stages = new Set([".pre", ...(listed.length > 0 ? listed : ["build", "test", "deploy"]), ".post"]);
    const rankOf = new Map([...stages].map((stage, rank) => [stage, rank]));
    const ranks = new Map(jobs.map(([id, job]) => [id, rankOf.get(idText(setting(job, "stage")) ?? "test")]));
    const optional = new Set<string>();
    let implied = 0;

    const readNeed = (need: Value): string[] => {
      if (has(need, "project") || has(need, "pipeline")) return [];
      const name = asId(field(need, "job") ?? need, "a dependency");
      if (has(need, "optional")) optional.add(name);
      return [name];
    };
    const dependenciesOf = (job: Value, id: string): string[] => {
      const warn = (message: string) => warnings.push({ at: job.at, message: `${quote(id)} ${message}` });
      const missing = itemsOf(field(job, "extends")).find((name) => !byName.has(idText(name) ?? ""));
      if (missing) warn("extends a template that is not in the file, whose stage and needs are not read");
      if (itemsOf(setting(job, "rules")).some((rule) => has(rule, "needs")))
        warn('has "needs" in its rules, which are not read');
      const needs = setting(job, "needs");
      if (needs) return itemsOf(needs).flatMap(readNeed);
      const rank = ranks.get(id);
      if (rank === undefined) warn('is in a stage that "stages" does not list, so its order is not known');
      implied += jobs.length;
      if (implied > MAX_VALUES) throw new Flaw(job.at, TOO_MANY_DEPENDENCIES);
      const earlier = [...ranks].flatMap(([other, its = Infinity]) => (its < (rank ?? 0) ? other : []));
      return [...new Set([...earlier, ...itemsOf(setting(job, "dependencies")).flatMap(readNeed)])];
    };
    const graph = readNamedTasks(jobs, {
      key: "needs",
      alsoRead: (key) => key === "dependencies",
      dependenciesOf,
      mayBeElsewhere: (name) =>
        has(root, "include") || optional.has(name) || /\$\[\[|: \[| \d+\/\d+$/.test(name),
    });
    return { ...graph, warnings };
  },
};
