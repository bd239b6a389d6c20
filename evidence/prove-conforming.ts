import { Argument, Command } from "commander";
import { range } from "../conformance/generators/shapes.js";
import { concurrently } from "./checking/concurrently.js";
import { alarmsIn, checkLawful } from "./checking/false-alarms.js";
import { LAWFUL } from "./conforming/index.js";

const command = new Command("npm run prove:conforming --")
  .description("Checks the lawful implementations, and prints every false alarm.")
  .addArgument(new Argument("[names...]", "all by default").choices(Object.keys(LAWFUL)))
  .option("--seeds <n>", "how many seeds", Number, 100)
  .option("--from <n>", "the first seed", Number, 1)
  .option("--runs <n>", "as in dagcheck check", Number, 25)
  .option(
    "--listed <n>",
    "how many seeds also run the small cases, which are the same on every seed",
    Number,
    3,
  )
  .option("--only <filters...>", "as in dagcheck check")
  .parse();
const { seeds, from, runs, listed, only } = command.opts<{
  seeds: number;
  from: number;
  runs: number;
  listed: number;
  only?: string[];
}>();

for (const [name, subject] of Object.entries(LAWFUL)) {
  if (command.args.length > 0 && !command.args.includes(name)) continue;
  let [checked, passed, cases] = [0, 0, 0];
  await concurrently(range(seeds), async (index) => {
    const seed = from + index;
    const report = await checkLawful(subject(seed), { seed, runs, only, withoutSmall: index >= listed });
    const alarms = alarmsIn(report);
    cases += report.cases ?? 0;
    for (const alarm of alarms) console.log(`${name}, seed ${seed}: ${alarm}`);
    if (alarms.length > 0) process.exitCode = 1;
    else passed++;
    console.error(`${name}: ${passed} of ${++checked} seeds so far`);
  });
  console.log(`${name} passed on ${passed} of ${seeds} seeds, ${cases.toLocaleString("en")} cases in all`);
}
