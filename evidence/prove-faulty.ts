import { Command } from "commander";
import { median } from "simple-statistics";
import { checkFault, failedIds } from "./checking/check-fault.js";
import { concurrently } from "./checking/concurrently.js";
import { countDistinct, faultsMatching } from "./faulty/index.js";
import type { Fault } from "./sound/fault.js";

const command = new Command("npm run prove:faulty --")
  .description("Checks the faulty implementations, one try for each seed, and lists those that escape.")
  .argument("[patterns...]", "regular expressions for a fault's name, or for the requirement that it breaks")
  .option("--seeds <n>", "how many seeds", Number, 10)
  .option("--from <n>", "the first seed", Number, 1)
  .option("--whole", "go on after the fault is caught, and count the cards that it gives")
  .option("--shipped", "only the kinds that a published scheduler has had, and by generated cases alone")
  .option("--verbose", "list the caught faults too")
  .parse();
const options = command.opts<{ seeds: number; from: number; whole?: true; shipped?: true; verbose?: true }>();

const faults = faultsMatching(command.args).filter(
  ({ shipped, blame }) => !options.shipped || (shipped && !blame.endsWith(".scale")),
);
const escaped = new Set<Fault>();
const sizes: number[] = [];
let alone = 0;

for (let seed = options.from; seed < options.from + options.seeds; seed++) {
  const check = { seed, whole: options.whole, generatedOnly: options.shipped, drawn: new Map() };
  await concurrently(faults, async (fault) => {
    const report = await checkFault(fault, check);
    const { requirements, cases, requests, ms } = report;
    const failed = requirements.filter(({ status }) => status === "failed");
    const size = failed.find(({ id }) => id === fault.blame)?.counterexample?.size;
    const others = failedIds(report)
      .filter((id) => id !== fault.blame)
      .join(", ");
    const which = `${fault.name} (${fault.blame}) on seed ${seed}`;
    if (size === undefined) {
      escaped.add(fault);
      return console.log(`${which}: MISSED, and ${others || "nothing else"} failed`);
    }
    sizes.push(size);
    if (failed.filter(({ counterexample }) => !counterexample?.sameFaultAs).length === 1) alone++;
    if (options.verbose)
      console.log(
        `${which}: size ${size}, ${cases} cases, ${requests} requests, ${ms} ms${others && `; also ${others}`}`,
      );
  });
}

const share = (count: number): string => `${Math.round((100 * count) / sizes.length)}%`;
console.log(
  `${faults.length - escaped.size} of ${faults.length} implementations (${countDistinct(faults)} distinct faults) were caught on each of ${options.seeds} seeds: ${sizes.length} of ${faults.length * options.seeds} tries`,
);
if (sizes.length > 0) {
  console.log(
    `counterexamples: median size ${median(sizes)}, ${share(sizes.filter((size) => size <= 4).length)} of size 4 or less`,
  );
  if (options.whole) console.log(`${share(alone)} gave one card`);
}
process.exitCode = escaped.size > 0 ? 1 : 0;
