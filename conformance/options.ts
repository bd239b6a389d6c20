import { closest, distance } from "fastest-levenshtein";
import { z } from "zod";
import { quote } from "../text/excerpt.js";
import { UsageError } from "../text/usage-error.js";
import { AVOIDABLE } from "./protocol/limits.js";
import { MAX_BUDGET, MAX_JOBS, MAX_TIMEOUT } from "./runner/defaults.js";

const names = z.array(z.string()).readonly();
const path = z.string().min(1);

/** The options that `check()` and `dagcheck.json` share. */
export const sharedOptions = z
  .strictObject({
    only: names.describe("Requirement ids, profiles, profile:capability, or ids with *."),
    skip: names.describe("What to leave out, written as for only."),
    seed: z.int().describe("Fixes the cases. By default the baseline's seed, or a random one."),
    runs: z.int().min(1).describe("Scales the number of generated cases."),
    thorough: z.boolean().describe("Exhausts larger small cases, and generates more."),
    budget: z.number().positive().max(MAX_BUDGET).describe("Bounds the whole run, in seconds."),
    timeout: z.int().min(1).max(MAX_TIMEOUT).describe("The wait for one message, in ms."),
    settle: z.int().min(0).max(MAX_TIMEOUT).describe("The wait for a step that starts late, in ms."),
    jobs: z.int().min(1).max(MAX_JOBS).describe("How many processes of the adapter run cases at once."),
    claim: names.describe("Capabilities to add to the claims or, with a minus, to remove."),
    avoid: z.array(z.enum(AVOIDABLE)).readonly().describe("What never to send, as in limits.avoid."),
    workers: z.int().min(2).describe("How many steps can be in flight, as in limits.workers."),
    nodes: z.int().min(4).describe("The most nodes or tasks to send, as in limits.nodes."),
    require: names.describe("Profiles and capabilities that must be claimed, as in tracker:retry."),
    baseline: path.describe("A file of failures that are accepted."),
    updateBaseline: z.boolean().describe("Writes this run's failures to the baseline."),
    corpus: path.describe("A folder of cases that run first. New counterexamples are saved there."),
  })
  .partial();

export const checkOptions = sharedOptions.extend({
  /** Ends the run early, with a report of what has been found. */
  signal: z.instanceof(AbortSignal).optional(),
});
export type CheckOptions = z.infer<typeof checkOptions>;

/** `given`, if the schema allows it. Otherwise a usage error that begins with `source`. */
export function parseOptions<Schema extends z.ZodObject>(
  schema: Schema,
  given: unknown,
  source: string,
): z.infer<Schema> {
  const { data, error } = schema.safeParse(given);
  if (!error) return data;
  const problems = error.issues.flatMap((issue) =>
    issue.code === "unrecognized_keys"
      ? issue.keys.map((key) => unknownOption(key, Object.keys(schema.shape)))
      : [...(issue.path.length > 0 ? [z.core.toDotPath(issue.path)] : []), issue.message].join(": "),
  );
  throw new UsageError(`${source}: ${problems.join("\n")}`);
}

function unknownOption(key: string, known: string[]): string {
  const meant = closest(key.toLowerCase(), known);
  const near = distance(key.toLowerCase(), meant.toLowerCase()) <= Math.ceil(meant.length / 3);
  return `unknown option ${quote(key)}; ${near ? `did you mean ${quote(meant)}?` : `the options are ${known.join(", ")}`}`;
}
