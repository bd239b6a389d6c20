import { parseArgs } from "node:util";
import { max, median } from "simple-statistics";
import type { Fault } from "../conformance/faulty/fault.js";
import { hunt } from "../conformance/faulty/hunt.js";
import { FAULTS } from "../conformance/faulty/index.js";
import { REQUIREMENTS } from "../conformance/profiles/index.js";
import type { RequirementResult } from "../conformance/runner/report.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seeds: { type: "string", default: "10" },
    from: { type: "string", default: "1" },
    /** Only the kinds that published schedulers have had, and without the suite's fixed lists of cases. */
    generated: { type: "boolean", default: false },
    /** After a miss, checks the whole profile to see whether any other requirement fails. */
    elsewhere: { type: "boolean", default: false },
    verbose: { type: "boolean", default: false },
  },
});

const seeds = Array.from({ length: Number(values.seeds) }, (_, index) => Number(values.from) + index);
const failed = (rows: RequirementResult[]): RequirementResult[] =>
  rows.filter(({ status }) => status === "failed");

let faults = FAULTS.filter(
  ({ name }) => positionals.length === 0 || positionals.some((part) => new RegExp(part).test(name)),
);
if (values.generated) {
  // The cases of `scale` are fixed by the spec.
  faults = faults.filter(({ shipped, blame }) => shipped && !blame.endsWith(".scale"));
  for (const requirement of REQUIREMENTS) requirement.listed = undefined;
}

const sizes: number[] = [];
let escaped = 0;

async function measure(fault: Fault): Promise<void> {
  const started = performance.now();
  const caught: RequirementResult[] = [];
  const misses: string[] = [];
  for (const seed of seeds) {
    const { requirements } = await hunt(fault, seed);
    const row = failed(requirements).find(({ id }) => id === fault.blame);
    if (row) caught.push(row);
    else {
      const whole =
        values.elsewhere && misses.length === 0 && (await hunt(fault, seed, fault.blame.split(".")[0]));
      const others = failed(whole ? whole.requirements : requirements).map(({ id }) => id);
      const note = requirements.find(({ id }) => id === fault.blame)?.note;
      misses.push(
        `${seed}${others.length > 0 ? ` (failed ${others.join(", ")})` : note ? ` (${note})` : ""}`,
      );
    }
  }
  const own = caught.map(({ counterexample }) => counterexample?.size ?? 0);
  sizes.push(...own);
  if (misses.length > 0) escaped++;
  if (misses.length === 0 && !values.verbose) return;
  const ms = Math.round((performance.now() - started) / seeds.length);
  const found =
    own.length > 0 ? `size ${median(own)}, by case ${max(caught.map(({ cases }) => cases))}, ` : "";
  const verdict = misses.length > 0 ? `MISSED on seed ${misses.join(", ")}` : "caught";
  console.log(`${fault.name}  ${fault.blame}  ${found}${ms} ms  ${verdict}`);
}

for (const fault of faults) await measure(fault);

console.log(
  `${faults.length - escaped} of ${faults.length} faults were caught on each of ${seeds.length} seeds`,
);
if (sizes.length > 0) {
  const small = Math.round((100 * sizes.filter((size) => size <= 4).length) / sizes.length);
  console.log(`counterexamples: median size ${median(sizes)}, ${small}% of size 4 or less`);
}
process.exitCode = escaped > 0 ? 1 : 0;
