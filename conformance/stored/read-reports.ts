import { z } from "zod";
import { isRuledOut, type Report, reportSchema, type SavedReport } from "../core/report.js";
import { withVerdict } from "../core/verdict.js";
import { REQUIREMENTS } from "../profiles/index.js";
import { readStored } from "./read-stored.js";

/** Version 1 has no verdict. */
const anyReport = reportSchema.partial({ verdict: true }).extend({ report: z.literal([1, 2]) });

export async function readReport(path: string): Promise<Report> {
  const stored = await readStored(path, "report", anyReport, 2);
  if (stored.report === 2) return withVerdict(stored);
  // Version 1 has no harms, and calls a requirement skipped if the run ended before it was judged.
  const requirements = stored.requirements.map((row) => ({
    ...row,
    harm: REQUIREMENTS.find(({ id }) => id === row.id)?.harm,
    status: stored.incomplete && row.status === "skipped" && !isRuledOut(row) ? "unjudged" : row.status,
  }));
  return withVerdict({ ...stored, requirements });
}

export async function readReports(paths: string[]): Promise<SavedReport[]> {
  const saved: SavedReport[] = [];
  for (const path of paths) saved.push({ path, report: await readReport(path) });
  return saved;
}
