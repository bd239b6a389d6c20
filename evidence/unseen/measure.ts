import { existsSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Report } from "../../conformance/index.js";
import type { Subject } from "./adapter.js";
import type { Build } from "./build.js";
import type { Fault } from "./faults/catalogue.js";
import { type Outcome, scaleOf } from "./results.js";

const ADAPTER = fileURLToPath(new URL("adapter.js", import.meta.url));
/** How long a check goes on once the fault is off, so that it can finish judging what it has seen. */
const GRACE: Record<string, number> = { runs: 60, requests: 2000 };
const POLL_MS = 50;

const commandFor = (subject: Subject): string[] => [process.execPath, ADAPTER, JSON.stringify(subject)];

const failedIn = ({ requirements }: Report): string[] =>
  requirements.filter(({ status }) => status === "failed").map(({ id }) => id);

async function inFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "dagcheck-unseen-"));
  return work(folder).finally(() => rmSync(folder, { recursive: true }));
}

/**
 * Whether the check fails when only its first requests meet the fault. So what it spends on shrinking and
 * repeating does not count against it. A time-out counts at once, since it could not recur with the fault off.
 */
export function caughtWithin(build: Build, fault: Fault, seed: number, requests: number): Promise<boolean> {
  return inFolder(async (folder) => {
    const window = { requests, tallyFile: join(folder, "tally"), timeOutFile: join(folder, "time-out") };
    writeFileSync(window.tallyFile, "");
    const last = requests + (GRACE[scaleOf(fault.profile).unit] ?? 0);
    const stop = new AbortController();
    const poll = setInterval(() => {
      if (statSync(window.tallyFile).size > last || existsSync(window.timeOutFile)) stop.abort();
    }, POLL_MS);
    const report = await build
      .check(commandFor({ ...fault, window }), { seed, signal: stop.signal })
      .finally(() => clearInterval(poll));
    return failedIn(report).length > 0 || existsSync(window.timeOutFile);
  });
}

/** One seed gives one sequence of cases, so the marks can be bisected. */
async function lowestMark(build: Build, fault: Fault, seed: number): Promise<number | null> {
  let { marks } = scaleOf(fault.profile);
  let lowest: number | null = null;
  while (marks.length > 0) {
    const middle = (marks.length - 1) >> 1;
    const mark = marks[middle] as number;
    const caught = await caughtWithin(build, fault, seed, mark);
    if (caught) lowest = mark;
    marks = caught ? marks.slice(0, middle) : marks.slice(middle + 1);
  }
  return lowest;
}

export async function measure(build: Build, fault: Fault, seed: number): Promise<Outcome> {
  const { profile, name, breaks } = fault;
  const report = await build.check(commandFor(fault), { seed });
  const blamed = failedIn(report);
  if (blamed.length === 0) return { profile, name, within: null, blamed, rightlyBlamed: false, cards: 0 };
  const cards = await inFolder((folder) => {
    writeFileSync(join(folder, "report.json"), JSON.stringify(report));
    return build.cardsIn(join(folder, "report.json"));
  });
  const within = await lowestMark(build, fault, seed);
  return { profile, name, within, blamed, rightlyBlamed: blamed.some((id) => breaks.includes(id)), cards };
}
