import type { Report } from "../conformance/core/report.js";
import { EXIT_CODES } from "../conformance/core/verdict.js";
import { onExit } from "../conformance/protocol/on-exit.js";
import { Terminal } from "../conformance/reporters/terminal.js";
import type { OutputKind } from "../conformance/stored/output-kinds.js";
import {
  expectReplaceable,
  type Inputs,
  type Output,
  prepareOutputs,
} from "../conformance/stored/prepare-outputs.js";
import { writeFile } from "../conformance/stored/write-file.js";
import { type Format, REPORT_WRITERS, type Writers } from "./report-writers.js";
import { reportTrouble } from "./trouble.js";

interface Outputs {
  terminal: Terminal;
  /** Writes the files that were asked for. One that cannot be written stops nothing else. */
  write<Subject>(writers: Writers<Subject>, subject: Subject): Promise<void>;
  /** Prints the verdict, writes the reports and sets the exit code. */
  publish(report: Report): Promise<void>;
}

type Paths = Partial<Record<Format, string>>;

const FORMATS = Object.keys(REPORT_WRITERS) as Format[];

/** `json` is the kind of file that `--json` may replace. */
export function reportOutputs(paths: Paths, json: OutputKind): Output[] {
  return FORMATS.map((format) => [`--${format}`, paths[format], format === "json" ? json : format]);
}

/**
 * Where a report goes. Call it before anything else can fail: it removes the reports of an earlier run,
 * so that none is taken for this one's.
 */
export function outputsOf(paths: Paths, inputs: Inputs, json: OutputKind = "report"): Outputs {
  prepareOutputs(reportOutputs(paths, json), inputs, { discard: true });

  const terminal = new Terminal(
    FORMATS.some((format) => paths[format] === "-") ? process.stderr : process.stdout,
  );
  onExit(() => terminal.clear());
  const write: Outputs["write"] = async (writers, subject) => {
    for (const format of FORMATS) {
      const path = paths[format];
      if (path === undefined) continue;
      await writers[format]?.(subject)
        .then((text) => {
          // Someone else may have made the file during the run.
          expectReplaceable(reportOutputs({ [format]: path }, json), []);
          writeTo(path, text);
        })
        .catch(reportTrouble);
    }
  };
  return {
    terminal,
    write,
    publish(report) {
      terminal.verdict(report);
      process.exitCode = EXIT_CODES[report.verdict];
      return write(REPORT_WRITERS, report);
    },
  };
}

function writeTo(path: string, text: string): void {
  if (path === "-") {
    // Node is silent when a full disk takes only a part of one write. The next write fails.
    process.stdout.write(text.slice(0, -1));
    process.stdout.write(text.slice(-1));
  } else {
    writeFile(path, text);
  }
}
