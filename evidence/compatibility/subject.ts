import type { Report } from "../../conformance/core/report.js";
import type { Probed } from "../../conformance/probe/probe.js";

/** Why a system fails some requirements, shown on the system alone. */
export interface Finding {
  title: string;
  /** The requirements that it can break. Which of them do fail may vary with the budget and with chance. */
  requirements: string[];
  /** A defect breaks the system's own docs. A limit is a size that it cannot handle. The rest are differences. */
  kind: "defect" | "limit" | "difference";
  explanation: string;
  /** The sentence of its docs that decides the kind, and where it stands. Absent if they are silent. */
  docs?: { quote: string; source: string };
  /** A `.sh`, `.mjs` or `.py` file in evidence/systems/reproductions. */
  reproduction: string;
  /** The lines on its stdout, and then the heading of any uncaught JavaScript error. */
  prints: string[];
  /** A race that a check, or the reproduction, may well miss. */
  rare?: true;
}

/** Both commands are for a shell in the project's root. */
export interface Installation {
  /** Succeeds if the system is installed. */
  probe: string;
  /** Without one, an absent system keeps its recorded report. */
  command?: string;
  /** A folder of the project that holds its programs. */
  bin?: string;
}

/** A column of the table. */
export interface Subject {
  /** Names it on the command line, and its recorded report. */
  id: string;
  /** The adapter, as a command run from the project's root. */
  command?: string[];
  /** In place of a command, a Python file for `--module`. It runs on the Python of the installation. */
  module?: string;
  /** In seconds, for one that is too slow for a whole run. */
  budget?: number;
  /** In ms, for one that can be slow to start or to answer. */
  timeout?: number;
  /** Absent for the root's own development dependencies. */
  installation?: Installation;
  /** What a reader of its column should know, such as why a capability is not claimed. */
  note?: string;
  findings: Finding[];
}

export interface Checked extends Subject {
  report: Report;
  /** What a probe proposed with the adapter's own claims and limits hidden. */
  proposal?: Probed["proposal"];
}
