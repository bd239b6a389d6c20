import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { packageFile } from "../../bench/package-file.js";
import { chart } from "../../bench/report/chart.js";
import type { Results } from "../../bench/results.js";

/** Runs `dagcheck bench`, and draws the workloads named into docs/charts/. */
export function runBench(options: string, charts: string[]): Results {
  const args = [packageFile("dist/cli/main.js"), "bench", "--json", "-", ...options.split(" ")];
  const json = execFileSync(process.execPath, args, {
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
  });
  const results: Results = JSON.parse(json);
  for (const workload of results.workloads.filter(({ name }) => charts.includes(name))) {
    mkdirSync(packageFile("docs/charts"), { recursive: true });
    writeFileSync(packageFile(`docs/charts/${workload.name}.svg`), chart(workload, results));
  }
  return results;
}
