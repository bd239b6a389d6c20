import { z } from "zod";
import { type Report, reportSchema, type SavedReport } from "../core/report.js";
import { withVerdict } from "../core/verdict.js";
import { readStored } from "./read-stored.js";

/** Version 1 has no verdict. */
const anyReport = reportSchema.partial({ verdict: true }).extend({ report: z.literal([1, 2]) });

export async function readReport(path: string): Promise<Report> {
  return withVerdict(await readStored(path, "report", anyReport, 2));
}

export async function readReports(paths: string[]): Promise<SavedReport[]> {
  const saved: SavedReport[] = [];
  for (const path of paths) saved.push({ path, report: await readReport(path) });
  return saved;
}
