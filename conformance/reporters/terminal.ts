import picocolors from "picocolors";
import { visible } from "../../text/visible.js";
import { counted } from "../../text/wording.js";
import type { Report, RequirementResult } from "../core/report.js";
import type { Progress } from "../runner/options.js";
import { type Failure, type Fault, faultsOf } from "./faults.js";
import { counterexampleLines, difference, remarks, STATUS_MARKS, specPage, standing } from "./row-text.js";
import { limitsText, runFacts, summaryOf, VERDICT_MARKS, verdictWords, whatIsMissing } from "./summary.js";

const COLOURS = {
  passed: "green",
  failed: "red",
  known: "yellow",
  unjudged: "yellow",
  inconclusive: "yellow",
  skipped: "dim",
} as const;
const ID_WIDTH = 36;
const REDRAW_MS = 80;
const ERASE_LINE = "\r\u001b[K";

interface Stream {
  write(text: string): unknown;
  isTTY?: boolean;
  columns?: number;
}

/** Prints a run as it goes: with colour and a progress line on a terminal, and as plain lines elsewhere. */
export class Terminal {
  readonly #live: boolean;
  readonly #colours: ReturnType<typeof picocolors.createColors>;
  #drawnAt: number | undefined;

  constructor(
    private readonly stream: Stream,
    env = process.env,
  ) {
    this.#live = stream.isTTY === true && env.TERM !== "dumb";
    this.#colours = picocolors.createColors(this.#live && !env.NO_COLOR);
  }

  get width(): number {
    return this.stream.columns || 100;
  }

  line(text = "", tone?: keyof typeof COLOURS): void {
    this.clear();
    this.stream.write(`${tone ? this.#colours[COLOURS[tone]](visible(text)) : visible(text)}\n`);
  }

  /** Takes the progress line away. */
  clear(): void {
    if (this.#drawnAt !== undefined) this.stream.write(ERASE_LINE);
    this.#drawnAt = undefined;
  }

  progress({ profile, cases, judged, inForce }: Progress): void {
    if (!this.#live || performance.now() - (this.#drawnAt ?? -REDRAW_MS) < REDRAW_MS) return;
    const text = `${judged} of ${inForce} requirements judged; ${profile}: ${counted(cases, "case")}`;
    this.stream.write(ERASE_LINE + text.slice(0, this.width - 1));
    this.#drawnAt = performance.now();
  }

  heading({ name, version }: Report["implementation"], seed: number): void {
    this.line(`${name} ${version}, seed ${seed}`);
    this.line();
  }

  row(row: RequirementResult, name = row.id): void {
    const facts = [row.status === "passed" ? counted(row.cases, "case") : row.status, ...remarks(row)];
    this.line(`${STATUS_MARKS[row.status]} ${name.padEnd(ID_WIDTH)} ${facts.join("; ")}`, row.status);
  }

  /** Rows of one profile that were not run for the same reason share a line. */
  rows(rows: RequirementResult[]): void {
    for (const row of rows) {
      const skippedAlike = ({ status, cases, profile, note }: RequirementResult): boolean =>
        status === "skipped" && cases === 0 && profile === row.profile && note === row.note;
      const alike = skippedAlike(row) ? rows.filter(skippedAlike) : [row];
      if (alike.length === 1) this.row(row);
      else if (alike[0] === row) this.row(row, counted(alike.length, `${row.profile} requirement`));
    }
  }

  /** A counterexample for each new fault, and then the summary. `all` shows the folded and the known ones too. */
  verdict(report: Report, { all = false } = {}): void {
    for (const fault of faultsOf(report)) {
      if (all) for (const failure of [fault.lead, ...fault.folded]) this.#counterexample(failure);
      else if (fault.lead.status !== "known") this.#fault(fault);
    }
    this.line();
    for (const problem of report.problems) {
      const [first, ...details] = problem.split("\n");
      this.line(`${STATUS_MARKS.failed} ${first}`, "failed");
      for (const line of details) this.line(line);
    }
    if (limitsText(report)) this.line(`limits: ${limitsText(report)}`);
    this.line(`${summaryOf(report)} (${runFacts(report).join(", ")})`);
    this.line(`${VERDICT_MARKS[report.verdict]} ${verdictWords(report)}`, report.verdict);
    for (const sentence of whatIsMissing(report)) this.line(`  ${sentence}`);
  }

  #counterexample(failure: Failure): void {
    const { id, sentence, status, counterexample } = failure;
    this.line();
    this.line(
      `${STATUS_MARKS[status]} ${id}${standing(failure)}   ${sentence}   ${specPage(failure)}`,
      status,
    );
    for (const line of counterexampleLines(counterexample)) this.line(`  ${line}`);
  }

  #fault({ lead, folded }: Fault): void {
    this.#counterexample(lead);
    if (folded.length > 0)
      this.line("  probably the same fault (dagcheck report --all shows each, from --json):");
    for (const { id, counterexample } of folded) this.line(`    ${id}   ${difference(counterexample)}`);
  }
}
