import type { z } from "zod";
import { contentOf, type StoredFile } from "../../conformance/stored/read-stored.js";
import { judgeGrowth } from "./growth.js";
import { RESULTS_VERSION, type Results, results, resultsVersion1 } from "./results.js";

/** The results in a file of any released version. */
export function resultsIn(file: StoredFile): Results {
  const common = contentOf(file, "bench", resultsVersion1, RESULTS_VERSION);
  return common.bench === 1 ? fromVersion1(common) : contentOf(file, "bench", results, RESULTS_VERSION);
}

/** Version 1 had processor time only for JavaScript that was called directly, and gave verdicts on less evidence. */
function fromVersion1(old: z.infer<typeof resultsVersion1>): Results {
  const workloads = old.workloads.map((workload) => ({
    ...workload,
    series: workload.series.map((series) => {
      const subject = old.subjects.find(({ id }) => id === series.subject);
      const via = subject && !workload.phase ? subject.via : "protocol";
      const clock = via === "process" && series.subject !== "cpp" ? "processor" : "elapsed";
      const { exponent, verdict } =
        series.verdict === "wrong" ? series : judgeGrowth(series, workload.stated);
      return { ...series, via, clock, exponent, verdict } as const;
    }),
  }));
  const note = "these times were saved in version 1 of the format, and are judged here by today's rule";
  return { ...old, workloads, notes: [...old.notes, note] };
}
