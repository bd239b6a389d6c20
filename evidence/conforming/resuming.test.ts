import { describe, test } from "vitest";
import { testCase } from "../../conformance/core/case-kind.js";
import { example, failsFirst } from "../../conformance/profiles/graph/example.js";
import { atPace } from "../../conformance/profiles/graph/script.js";
import { scheduledRun } from "../../conformance/profiles/graph/suite/scheduled-run.js";
import { alarmsIn, checkLawful } from "../checking/false-alarms.js";
import { contrary } from "./contrary.js";
import { pythonAdapter } from "./index.js";

/** The error that decides the result comes together with an output that sets off another start. */
const races = ["together", "instant"].map((pace) => ({
  requirement: "graph.resume",
  testCase: testCase(
    scheduledRun,
    atPace(example("a b c:b", { a: failsFirst(2) }, { runs: [{}, {}, {}] }), pace),
  ),
  again: "",
  attempts: 20,
}));

async function expectPass(expect, subject) {
  const report = await checkLawful(subject, { seed: 1, only: ["graph.resume"], saved: races, replay: true });
  expect(alarmsIn(report)).toEqual([]);
  expect(report.requirements.find(({ id }) => id === "graph.resume").status).toBe("passed");
}

describe.each([[["eager", "resume"]], [["eager", "resume", "durable"]]])(
  "with %j, a start that overtakes the result counts in the run that resumes",
  (claims) => {
    test("in the contrary runner", async ({ expect }) => {
      for (let seed = 0; seed < 8; seed++)
        await expectPass(expect, contrary("graph", seed, { claims, limits: {} }));
    });

    test("in the Python runner", ({ expect }) => expectPass(expect, pythonAdapter(1, { graph: claims })));
  },
);
