// `npm run compatibility`: installs and checks the systems, records their reports, and writes the pages.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { Argument, program } from "commander";
import { disagreements } from "./disagreements.js";
import { install } from "./install.js";
import { page } from "./page.js";
import { dagcheck, record, recorded, reportPath } from "./record.js";
import { reproduce } from "./reproduce.js";
import { ROOT } from "./root.js";
import type { Subject } from "./subject.js";
import { SUBJECTS } from "./subjects.js";

/** Gives the reproductions that no longer do what their findings say. */
function recheck(subject: Subject): string[] {
  if (!install(subject)) {
    console.log(`${subject.id} is not installed, and keeps its recorded report`);
    return [];
  }
  console.log(`checking ${subject.id}`);
  record(subject);
  return subject.findings.flatMap((finding) => {
    const printed = reproduce(finding, subject);
    if (isDeepStrictEqual(printed, finding.prints) || (finding.rare && printed.length === 0)) return [];
    return `${finding.reproduction} prints ${JSON.stringify(printed)}, not what its finding says`;
  });
}

const { args: ids } = program
  .name("npm run compatibility --")
  .addArgument(
    new Argument("[systems...]", "those to check again (default: all)").choices(SUBJECTS.map(({ id }) => id)),
  )
  .option("--pages", "check nothing, and write the pages from the recorded reports")
  .parse();

const chosen = program.opts().pages ? [] : SUBJECTS.filter(({ id }) => ids.length === 0 || ids.includes(id));
const misprinted = chosen.flatMap(recheck);
const shown = await recorded(SUBJECTS);
const untrue = [...misprinted, ...disagreements(shown)];

if (untrue.length > 0) {
  console.error(untrue.join("\n"));
  console.error("Bring the findings in evidence/compatibility up to date, then run this again with --pages.");
  process.exitCode = 1;
} else {
  dagcheck(["report", ...shown.map(reportPath), "--markdown", "docs/compatibility-table.md"]);
  writeFileSync(join(ROOT, "docs/compatibility.md"), page(shown));
  console.log("wrote docs/compatibility.md and docs/compatibility-table.md");
}
