import { afterAll, describe, it, type TestContext } from "vitest";
import { visible } from "../text/visible.js";
import type { Implementation } from "./adapters/implementation.js";
import { check } from "./check.js";
import { judgedNothing, type Report } from "./core/report.js";
import { profileOf, type Requirement } from "./core/requirement.js";
import { type CheckOptions, checkOptions, parseOptions } from "./options.js";
import { REQUIREMENTS } from "./profiles/index.js";
import type { ProfileName } from "./profiles/registry.js";
import { counterexampleLines, remarks, specPage } from "./reporters/row-text.js";
import { select } from "./runner/select.js";

/**
 * Declares a test for each requirement. The subject is an implementation in this process, or an adapter given as a
 * program and its arguments. What it does not claim is skipped, and so is a failure that the baseline knows.
 */
export function describeConformance(
  subject: Implementation | readonly string[],
  options: CheckOptions = {},
): void {
  parseOptions(checkOptions, options, "bad options for describeConformance");
  const requirements = [...select(REQUIREMENTS, options).chosen].filter(
    (requirement) => !("name" in subject) || subject[profileOf(requirement) as ProfileName],
  );
  if (requirements.length === 0)
    throw new Error("describeConformance: the implementation has none of the chosen profiles");

  describe(`dagcheck: ${"name" in subject ? subject.name : subject.join(" ")}`, () => {
    // One run serves all the tests, since the cases of one requirement can break another.
    let run: { ids: string[]; filtered: boolean; report: Promise<Report> } | undefined;
    const start = (context: TestContext): NonNullable<typeof run> => {
      const ids = idsToRun(requirements, context);
      const filtered = ids.length < requirements.length;
      return { ids, filtered, report: check(subject, filtered ? { ...options, only: ids } : options) };
    };

    for (const requirement of requirements) {
      // No time limit from Vitest: the suite has its own, for each message.
      it(titleOf(requirement), { timeout: 0 }, async (context) => {
        run ??= start(context);
        expectPassed(requirement.id, await run.report, run.ids, context);
      });
    }

    afterAll(async () => {
      // A run that could not be made has failed its tests already.
      const report = await run?.report.catch(() => undefined);
      if (report?.problems.length) fail(report.problems);
      if (report && judgedNothing(report) && !run?.filtered) fail(["No requirement was judged."]);
    });
  });
}

function titleOf({ id, sentence }: Requirement): string {
  return `${id}: ${sentence}`;
}

/** By the time that a test runs, Vitest has marked those that `-t` leaves out. */
function idsToRun(requirements: Requirement[], { task }: TestContext): string[] {
  const leftOut = new Set(task.suite?.tasks.filter(({ mode }) => mode === "skip").map(({ name }) => name));
  return requirements.filter((requirement) => !leftOut.has(titleOf(requirement))).map(({ id }) => id);
}

function expectPassed(id: string, { requirements }: Report, tested: string[], context: TestContext): void {
  const row = requirements.find((other) => other.id === id);
  const failed = requirements.filter(({ status }) => status === "failed");
  // A failure that has no test of its own fails the test whose cases found it.
  const failure =
    failed.find((other) => other === row) ??
    failed.find((other) => other.counterexample?.foundBy === id && !tested.includes(other.id));
  if (failure?.counterexample) {
    fail([
      `${failure.id}   ${failure.sentence}   ${specPage(failure)}`,
      ...counterexampleLines(failure.counterexample),
    ]);
  }
  if (row?.status === "known") context.skip("a known failure");
  if (row?.seenFailing) console.warn(visible(`${id}: ${remarks(row).join("; ")}`));
  if (row?.status !== "passed") context.skip(row?.note);
}

function fail(lines: string[]): never {
  const error = new Error(lines.map(visible).join("\n  "));
  // The place of this throw says nothing about the fault.
  throw Object.assign(error, { stack: error.message });
}
