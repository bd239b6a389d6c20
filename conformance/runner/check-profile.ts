import { breakdownOf } from "../protocol/breakdown.js";
import type { CaseSettings } from "./cases.js";
import { type Again, present, refine } from "./counterexample.js";
import type { Court } from "./court.js";
import { type Examination, examine, type Finding } from "./examine.js";
import type { RequirementResult } from "./report.js";
import { type Requirement, unclaimed } from "./requirement.js";
import { convicted, skipped } from "./rows.js";

const MAX_TIMEOUTS = 10;
const MAX_ERRATIC_BREAKDOWNS = 3;

/** What the profiles of one run share. */
export interface Run {
  settings: CaseSettings;
  again: Again;
  /** The requirements that `--only` chose, in this shard or another. */
  chosen: ReadonlySet<Requirement>;
  onCase(requirement: Requirement, cases: number): void;
  problems: string[];
  timeouts: number;
  erraticBreakdowns: number;
  /** Why nothing more is asked of the adapter. */
  abandoned?: string;
}

/** Checks some requirements of one profile. Others get a row too, if these cases broke them. */
export async function checkProfile(
  court: Court,
  requirements: Requirement[],
  run: Run,
): Promise<RequirementResult[]> {
  const rows = new Map<Requirement, RequirementResult>();
  const strays: Finding[] = [];
  let gaveUp = run.abandoned;

  async function convict(finding: Finding): Promise<void> {
    const { counterexample, erratic } =
      gaveUp || run.settings.replay
        ? { counterexample: present(finding, run.again), erratic: false }
        : await refine(court, finding, run.again);
    if (erratic) run.erraticBreakdowns++;
    const { requirement } = finding;
    rows.set(requirement, convicted(rows.get(requirement) ?? skipped(requirement), counterexample));
  }

  /** After a breakdown: the reason to stop, if there is one. */
  async function hopeless(requirement: Requirement, findings: Finding[]): Promise<string | undefined> {
    if (run.timeouts + court.timeouts >= MAX_TIMEOUTS) return "the adapter keeps running into the time-out";
    if (!findings.some(({ trial }) => trial.trace.breakdown)) return undefined;
    const trial = await court.try(requirement, court.profile.simplest);
    if (!trial.trace.breakdown) return undefined;
    findings.splice(
      0,
      findings.length,
      ...[...trial.broken.keys()].map((broken) => ({ requirement: broken, foundBy: requirement, trial })),
    );
    const deaf = await breakdownOf(async () => (await court.rig.session()).request("ping", {}));
    await court.rig.sweep();
    if (deaf) run.abandoned = "the adapter answers nothing after hello, not even ping";
    return run.abandoned ?? `the adapter breaks down on the simplest ${court.profile.name} case`;
  }

  for (const requirement of requirements) {
    const missing = unclaimed(requirement, court.claims);
    if (missing.length > 0 || gaveUp) {
      const why = missing.length > 0 ? `${missing.join(" and ")} not claimed` : "given up on";
      rows.set(requirement, skipped(requirement, why));
      continue;
    }
    const started = performance.now();
    const timeoutsBefore = court.timeouts;
    const examination = await examine(court, requirement, run.settings, (cases) =>
      run.onCase(requirement, cases),
    );
    const { findings, masked } = examination;
    const brokeDown = court.timeouts > timeoutsBefore || findings.some(({ trial }) => trial.trace.breakdown);
    if (brokeDown && !run.settings.replay) {
      gaveUp = await hopeless(requirement, findings);
    }

    rows.set(requirement, rowOf(requirement, examination, run.chosen));
    const own = findings.find((finding) => finding.requirement === requirement);
    if (own) await convict(own);
    // A fault outside `--only` is left out, unless it stood in the way: then silence would read as success.
    strays.push(
      ...findings.filter(
        (finding) => finding !== own && (masked || gaveUp || run.chosen.has(finding.requirement)),
      ),
    );
    (rows.get(requirement) as RequirementResult).ms = Math.round(performance.now() - started);

    if (run.erraticBreakdowns >= MAX_ERRATIC_BREAKDOWNS) {
      gaveUp = run.abandoned = "the adapter keeps breaking down, on cases that it passes in a fresh process";
    }
    if (gaveUp) run.problems.push(`Gave up after ${requirement.id}: ${gaveUp}.`);
  }

  for (const stray of strays) if (!rows.get(stray.requirement)?.counterexample) await convict(stray);
  run.timeouts += court.timeouts;
  return court.profile.requirements.flatMap((requirement) => rows.get(requirement) ?? []);
}

function rowOf(
  requirement: Requirement,
  examination: Examination,
  chosen: ReadonlySet<Requirement>,
): RequirementResult {
  const { cases, tally, exhausted, findings, masked } = examination;
  const others = findings.map((finding) => finding.requirement).filter((other) => other !== requirement);
  const ids = (list: Requirement[]): string => list.map(({ id }) => id).join(", ");
  if (masked) return { ...skipped(requirement, `its cases break ${ids(others)} first`), cases };

  const unchosen = others.filter((other) => !chosen.has(other));
  const notes = [
    requirement.tally && `${tally.toLocaleString("en")} ${requirement.tally.unit}`,
    unchosen.length > 0 && `some cases broke ${ids(unchosen)}`,
  ];
  return {
    ...skipped(requirement, notes.filter(Boolean).join("; ") || undefined),
    status: "passed",
    cases,
    exhausted,
  };
}
