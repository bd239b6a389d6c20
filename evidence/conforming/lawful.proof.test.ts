import { describe, test } from "vitest";
import { PROFILE_NAMES } from "../../conformance/profiles/registry.js";
import { alarmsIn, checkLawful } from "../checking/false-alarms.js";
import { FAULTS } from "../faulty/index.js";
import { everything, storedRows } from "../sound/profiles.js";
import { contrary } from "./contrary.js";
import { LAWFUL } from "./index.js";
import { hellosForEveryPair } from "./pairs.js";

async function expectPass(expect, subject, options) {
  const report = await checkLawful(subject, options);
  expect(alarmsIn(report)).toEqual([]);
  expect(report.requirements.map(({ status }) => status)).toContain("passed");
}

describe.each(PROFILE_NAMES)("a contrary %s passes with every pair of capabilities and limits", (profile) => {
  const hellos = hellosForEveryPair(profile).map((hello, seed) => ({ ...hello, seed }));
  // The small cases take long and differ little from one hello to the next, so every third gets them.
  test.concurrent.for(hellos)("$claims $limits", ({ seed, ...hello }, { expect }) =>
    expectPass(expect, contrary(profile, seed, hello), { seed, runs: 10, withoutSmall: seed % 3 > 0 }),
  );
});

test("the Python adapter passes", ({ expect }) =>
  expectPass(expect, LAWFUL.python(8), { seed: 8, runs: 10 }));

// Otherwise a fault would count as caught for a failure that is not its own.
describe("the code that the faults are planted in passes without them", () => {
  test("in every profile", ({ expect }) => expectPass(expect, everything("sound"), { seed: 1 }));

  test("over stored rows", ({ expect }) =>
    expectPass(
      expect,
      { name: "rows", version: "0", ...storedRows() },
      {
        seed: 1,
        only: ["tracker.reopens", "tracker.survives-kill"],
      },
    ));

  // Faults that share a requirement and claims are the same check once their patches are gone.
  const narrowed = new Map(
    FAULTS.filter(({ claims }) => claims).map((fault) => [`${fault.blame} ${fault.claims}`, fault]),
  );
  const drawn = new Map();
  test.concurrent.for([...narrowed.values()])("$blame with the claims $claims", (fault, { expect }) =>
    expectPass(expect, fault.unpatched(), { seed: 1, only: [fault.blame], drawn }),
  );
});
