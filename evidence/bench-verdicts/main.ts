// Runs `dagcheck bench` with its defaults on subjects whose growth is known, beside three busy loops, and counts the
// verdicts on their cascades: `npm run prove:bench -- FOLDER`. Results that are in the folder already are used again.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { compare } from "../../bench/results/compare.js";
import { resultsIn } from "../../bench/results/read-results.js";
import type { Results } from "../../bench/results/results.js";
import { packageFile } from "../../bench/subjects/package-file.js";
import { GRAPH_WORKLOADS } from "../../bench/workloads/graph-workloads.js";
import { TRACKER_WORKLOADS } from "../../bench/workloads/tracker-workloads.js";
import { readJson } from "../../conformance/stored/read-stored.js";

const RUNS = 5;
const BUSY_LOOPS = 3;
/** Linux shares the processors between sessions first, so three loops in one session would weigh as one. */
const OWN_SESSION = { detached: true };
const TRUTH = { scanning: "exceeds", linear: "meets" };
const CASCADES = [...TRACKER_WORKLOADS, ...GRAPH_WORKLOADS].flatMap(({ isCascade, phases }) =>
  isCascade ? phases[0]?.name : [],
);

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("name a folder for the results");

async function measured(subject: string, file: string): Promise<Results> {
  if (!existsSync(file)) {
    const adapter = [process.execPath, packageFile("dist/evidence/bench-verdicts/adapter.js"), subject];
    const words = [packageFile("dist/cli/main.js"), "bench", "--json", file, "--", ...adapter];
    await once(
      spawn(process.execPath, words, { stdio: ["ignore", "ignore", "inherit"], ...OWN_SESSION }),
      "exit",
    );
  }
  return resultsIn(await readJson(file, "bench"));
}

/** The two subjects of a profile run at the same time, which adds to the load and halves the wait. */
async function besideBusyLoops(profile: string, run: number): Promise<Results[]> {
  const loops = Array.from({ length: BUSY_LOOPS }, () =>
    spawn("timeout", ["90", "sh", "-c", "while :; do :; done"], OWN_SESSION),
  );
  const subjects = Object.keys(TRUTH).map((kind) => `${kind}-${profile}`);
  try {
    return await Promise.all(
      subjects.map((name) => measured(name, join(folder as string, `${name}-${run}.json`))),
    );
  } finally {
    for (const loop of loops) loop.kill();
  }
}

for (const profile of ["tracker", "runner"]) {
  const rounds: Results[][] = [];
  for (let run = 1; run <= RUNS; run++) rounds.push(await besideBusyLoops(profile, run));
  for (const [index, [kind, truth]] of Object.entries(TRUTH).entries()) {
    const runs = rounds.map((round) => round[index] as Results);
    const verdicts = runs
      .flatMap(({ workloads }) => workloads.filter(({ name }) => CASCADES.includes(name)))
      .map(({ series }) => series[0]?.verdict);
    const right = verdicts.filter((verdict) => verdict === truth).length;
    const unclear = verdicts.filter((verdict) => verdict === "unclear").length;
    const wrong = verdicts.length - right - unclear;
    const outcomes = runs.flatMap((old) => runs.flatMap((now) => (old === now ? [] : compare(old, now))));
    const compared = outcomes.filter(({ outcome }) => outcome !== "not compared");
    const alarms = compared.filter(({ outcome }) => outcome === "regressed").length;
    console.log(
      `${kind} ${profile}: ${right} right, ${unclear} unclear, ${wrong} wrong; ${alarms} regressions in ${compared.length} comparisons`,
    );
    if (wrong > 0 || alarms > 0) process.exitCode = 1;
  }
}
