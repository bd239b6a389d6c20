import { readFileSync, writeFileSync } from "node:fs";
import { Command, Option } from "commander";
import { buildAt } from "./unseen/build.js";
import { catchRateChart } from "./unseen/chart.js";
import { FAULTS, PROFILES } from "./unseen/faults/catalogue.js";
import { measure } from "./unseen/measure.js";
import { type Outcome, type Results, table } from "./unseen/results.js";

const BEFORE = "evidence/unseen/before.json";
const CHART = "docs/charts/catch-rate.svg";
/** Much of a check is waiting out `--settle` and time-outs, so one core keeps several going. */
const AT_ONCE = 4;

const command = new Command("npm run prove:unseen --")
  .description("Measures how soon the default check catches faults that were written with no sight of it.")
  .argument("[build]", "the folder of a built dagcheck", ".")
  .option("--seed <n>", "the seed", Number, 1)
  .addOption(new Option("--profiles <names...>", "only these profiles").choices(PROFILES))
  .option("--json <file>", "write the outcome of each fault")
  .addOption(
    new Option("--chart", `draw ${CHART}, of ${BEFORE} against this run`).conflicts(["profiles", "seed"]),
  )
  .option("--verbose", "print the outcome of each fault, which whoever works on the suite must not read")
  .parse();
const options = command.opts<{
  seed: number;
  profiles?: string[];
  json?: string;
  chart?: true;
  verbose?: true;
}>();

const build = await buildAt(command.processedArgs[0]);
const faults = FAULTS.filter(({ profile }) => options.profiles?.includes(profile) ?? true);
const outcomes: Outcome[] = [];
const left = faults.entries();

async function work(): Promise<void> {
  for (const [place, fault] of left) {
    outcomes[place] = await measure(build, fault, options.seed);
    console.error(
      options.verbose
        ? JSON.stringify(outcomes[place])
        : `${Object.keys(outcomes).length} of ${faults.length}`,
    );
  }
}
await Promise.all(Array.from({ length: AT_ONCE }, work));

const results: Results = { unseen: 1, seed: options.seed, outcomes };
console.log(table(results));
if (options.json) writeFileSync(options.json, `${JSON.stringify(results, null, 2)}\n`);
if (options.chart) writeFileSync(CHART, catchRateChart([JSON.parse(readFileSync(BEFORE, "utf8")), results]));
