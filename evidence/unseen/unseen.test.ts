import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { describe, expect, it } from "vitest";
import { check } from "../../conformance/index.js";
import { FAULTS } from "./faults/catalogue.js";
import { catchRates } from "./results.js";

const ADAPTER = fileURLToPath(new URL("../../dist/evidence/unseen/adapter.js", import.meta.url));

describe("without a fault, the implementation passes a short check", () => {
  it.each([
    ["order", "stable validates"],
    ["plan", ""],
    ["tracker", "strict render retry causes edges queue subtasks"],
    ["board", "start hold cancel-frees reopen link refuses-cycles unlink remove next list"],
    ["graph", "validates eager continue results limit refs attempts allow-failure always skips targets"],
    ["graph", "parallel fail-fast limit cancel resume"],
  ])("of %s, claiming [%s]", async (profile, claims) => {
    const subject = JSON.stringify({ profile, claims: claims.split(" ").filter(Boolean) });
    const { requirements, problems } = await check([process.execPath, ADAPTER, subject], {
      seed: 1,
      budget: 3,
    });
    expect(requirements.filter(({ status }) => status === "failed")).toEqual([]);
    expect(problems).toEqual([]);
    expect(requirements.some(({ status }) => status === "passed")).toBe(true);
  });
});

it("every fault names requirements that the spec has", () => {
  const specOf = (profile) => readFileSync(new URL(`../../spec/${profile}.md`, import.meta.url), "utf8");
  const unknown = FAULTS.flatMap(({ profile, breaks }) =>
    breaks.filter((id) => !specOf(profile).includes(`\`${id}\``)),
  );
  expect(unknown).toEqual([]);
});

it("a fault counts from its own mark on, on the scale of its profile", () => {
  const caught = { name: "", blamed: ["x"], rightlyBlamed: true, cards: 1 };
  const rates = catchRates([
    { ...caught, profile: "graph", within: 10 },
    { ...caught, profile: "board", within: 2000 },
    { ...caught, profile: "plan", within: null },
    { ...caught, profile: "order", within: null, blamed: [] },
  ]);
  expect(rates).toEqual([0, 25, 25, 50, 50, 75]);
});
