import { expect, it } from "vitest";
import { graph } from "../../../../evidence/sound/profiles.js";
import { adapterFor } from "../../../adapters/implementation.js";
import { inProcess } from "../../../protocol/in-process.js";
import { runSuite } from "../../../runner/run-suite.js";
import { PROFILES } from "../../index.js";

/** The runs that a sound runner with these claims is sent, until every requirement has been judged. */
async function opening(claims, options) {
  const runner = { name: "sound", version: "0", ...graph(undefined, claims.split(" ")) };
  const [runs, stop] = [[], new AbortController()];
  const { report } = await runSuite(PROFILES, inProcess(adapterFor(runner), 5000), {
    settle: 1,
    signal: stop.signal,
    again: () => "",
    wiretap(direction, line) {
      if (direction === "sent" && line.includes('"graph.run"')) runs.push(JSON.parse(line).params.steps);
    },
    onCase: ({ judged, inForce }) => judged === inForce && stop.abort(),
    ...options,
  });
  expect(new Set(report.requirements.map(({ status }) => status))).toEqual(new Set(["passed", "skipped"]));
  return runs;
}

const COMMON = "validates eager limit refs attempts allow-failure skips targets cancel resume durable";
const LATER = "joins empty-steps rerun templates";

it.each([
  ["eager continue limit", 15],
  [`${COMMON} continue results always`, 30],
  [`${COMMON} fail-fast`, 30],
  [`${COMMON} continue results always ${LATER}`, 40],
  // Without `continue`, no two failures can share a run.
  [`${COMMON} fail-fast ${LATER}`, 45],
])("judges a runner that claims %s within %i runs", async (claims, most) =>
  expect((await opening(claims)).length).toBeLessThanOrEqual(most),
);

it("is the same on every seed and for every --runs", async () =>
  expect(await opening(COMMON, { seed: 1, runs: 1 })).toEqual(await opening(COMMON, { seed: 2, runs: 500 })));
