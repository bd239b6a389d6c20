import { afterAll, describe, it, type TestContext } from "vitest";
import { UsageError } from "../text/usage-error.js";
import { visible } from "../text/visible.js";
import type { Implementation } from "./adapters/implementation.js";
import { asOptions } from "./as-options.js";
import { check } from "./check.js";
import type { Report, RequirementResult } from "./core/report.js";
import { profileOf, type Requirement } from "./core/requirement.js";
import { type CheckOptions, checkOptions, parseOptions } from "./options.js";
import { REQUIREMENTS } from "./profiles/index.js";
import type { ProfileName } from "./profiles/registry.js";
import { counterexampleLines, remarks, specPage } from "./reporters/row-text.js";
import { whatIsMissing } from "./reporters/summary.js";
import { select } from "./runner/select.js";

/**
 * Declares a test for each requirement. The subject is an implementation in this process, or an adapter given as a
 * program and its arguments. What it does not claim is skipped, and so is a failure that the baseline knows.
 * A problem with the run, or an inconclusive verdict, fails the file once.
 */
export function describeConformance(
  subject: Implementation | readonly string[],
  options: CheckOptions = {},
): void {
  parseOptions(checkOptions, options, "bad options for describeConformance");
  const requirements = chosenBy(options).filter(
    (requirement) => !("name" in subject) || subject[profileOf(requirement) as ProfileName],
  );
  if (requirements.length === 0)
    throw new Error("describeConformance: the implementation has none of the chosen profiles");

  describe(`dagcheck: ${"name" in subject ? subject.name : subject.join(" ")}`, () => {
    // One run serves all the tests, since each case is evidence for many requirements.
    let run: Promise<Report> | undefined;
    let filtered = false;
    const start = (context: TestContext): Promise<Report> => {
      const only = idsToRun(requirements, context);
      filtered = only.length < requirements.length;
      return check(subject, filtered ? { ...options, only } : options);
    };

    for (const requirement of requirements) {
      // No time limit from Vitest: the suite has its own, for each message.
      it(titleOf(requirement), { timeout: 0 }, async (context) => {
        const isFirst = run === undefined;
        run ??= start(context);
        const report = await run.catch((error: unknown) => {
          if (isFirst) throw error;
          return context.skip("the run could not be made");
        });
        expectPassed(
          report.requirements.find(({ id }) => id === requirement.id),
          context,
        );
      });
    }

    afterAll(async () => {
      const report = await run?.catch(() => undefined);
      if (report?.problems.length) fail(report.problems.flatMap((problem) => problem.split("\n")));
      // A filter that is meant for other tests may leave only requirements that are not claimed.
      if (filtered && report?.requirements.every(({ status }) => status === "skipped")) return;
      if (report?.verdict === "inconclusive")
        fail(["The run is inconclusive.", ...whatIsMissing(report).map(asOptions)]);
    });
  });
}

function chosenBy(options: CheckOptions): Requirement[] {
  try {
    return [...select(REQUIREMENTS, options).chosen];
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(asOptions(error.message)) : error;
  }
}

function titleOf({ id, sentence }: Requirement): string {
  return `${id}: ${sentence}`;
}

/** By the time that a test runs, Vitest has marked those that `-t` leaves out. */
function idsToRun(requirements: Requirement[], { task }: TestContext): string[] {
  const leftOut = new Set(task.suite?.tasks.filter(({ mode }) => mode === "skip").map(({ name }) => name));
  return requirements.filter((requirement) => !leftOut.has(titleOf(requirement))).map(({ id }) => id);
}

function expectPassed(row: RequirementResult | undefined, context: TestContext): void {
  if (row?.counterexample && row.status !== "known") {
    const doubt = row.status === "unjudged" ? [`inconclusive: ${row.note}`] : [];
    fail([
      `${row.id}   ${row.sentence}   ${specPage(row)}`,
      ...doubt,
      ...counterexampleLines(row.counterexample),
    ]);
  }
  if (row?.seenFailing) console.warn(visible(`${row.id}: ${remarks(row).join("; ")}`));
  if (row?.status !== "passed") context.skip(row?.status === "known" ? "a known failure" : row?.note);
}

function fail(lines: string[]): never {
  const error = new Error(lines.map(visible).join("\n  "));
  // The place of this throw says nothing about the fault.
  throw Object.assign(error, { stack: error.message });
}
