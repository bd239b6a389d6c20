import { describe, test } from "vitest";
import { checkFault, failedIds } from "../checking/check-fault.js";
import { FAULTS } from "./index.js";
import { needsKillOrRace } from "./needs.js";

const drawn = new Map();

async function isBlamed(fault, { expect }) {
  expect(failedIds(await checkFault(fault, { seed: 1, drawn }))).toContain(fault.blame);
}

describe("a fault that the seed alone decides", () => {
  test.concurrent.for(FAULTS.filter((fault) => !needsKillOrRace(fault)))(
    "$name is blamed on $blame",
    isBlamed,
  );
});

// No seed fixes where a kill lands or which process wins, and a busy machine makes an overlap rarer.
describe("a fault that needs a kill or a race", { retry: 4 }, () => {
  test.for(FAULTS.filter(needsKillOrRace))("$name is blamed on $blame", isBlamed);
});
