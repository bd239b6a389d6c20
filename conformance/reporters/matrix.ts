import { isRuledOut, type RequirementResult, type SavedReport } from "../core/report.js";
import { STATUS_MARKS } from "./row-text.js";
import { claimedPart, countOf, nameOf } from "./summary.js";

export interface Column extends SavedReport {
  /** Its name and version, and its file if another report has those too. */
  label: string;
  /** From 1, in the order given. */
  number: number;
}

export const OUTCOMES = {
  passed: { mark: STATUS_MARKS.passed, words: "passed" },
  failed: { mark: STATUS_MARKS.failed, words: "failed" },
  known: { mark: STATUS_MARKS.known, words: "known failure" },
  unclaimed: { mark: STATUS_MARKS.skipped, words: "not claimed, or ruled out by a limit" },
  unjudged: { mark: STATUS_MARKS.unjudged, words: "not judged" },
};
type Outcome = keyof typeof OUTCOMES;

export interface Cell {
  column: Column;
  outcome: Outcome;
  /** Absent if the run left the requirement out. */
  result?: RequirementResult;
}

export interface MatrixRow {
  id: string;
  sentence: string;
  cells: Cell[];
}

/** Requirements of one profile, by the implementations that have it. */
export interface Table {
  profile: string;
  columns: Column[];
  rows: MatrixRow[];
}

export interface Matrix {
  columns: Column[];
  /** The rows that one passes and another fails, and then the others. A section with no rows is left out. */
  sections: { title: string; tables: Table[] }[];
  /** As in `3 of 40 requirements differ`. */
  headline: string;
}

/** Rows are shown in this order. */
const RANKS = { passesAndFails: 0, fails: 1, noFailure: 2 };

/** The statuses that each implementation gets a total for. */
export const TOTALLED = ["passed", "failed", "known", "unjudged", "skipped"] as const;

export function totalsOf({ report }: Column): number[] {
  return TOTALLED.map((status) => countOf(claimedPart(report), status));
}

export function matrixOf(reports: SavedReport[]): Matrix {
  const columns = columnsOf(reports);
  const results = reports.flatMap(({ report }) => claimedPart(report).requirements);
  const tables = [...new Set(results.map(({ profile }) => profile))].map((profile) =>
    tableOf(profile, columns, results),
  );
  const part = (wanted: (row: MatrixRow) => boolean): Table[] =>
    tables
      .map((table) => ({ ...table, rows: table.rows.filter(wanted) }))
      .filter(({ rows }) => rows.length > 0)
      .sort((a, b) => Math.min(...a.rows.map(rank)) - Math.min(...b.rows.map(rank)));
  const rows = tables.flatMap((table) => table.rows);
  return {
    columns,
    sections: [
      { title: "Differences", tables: part(differs) },
      { title: "No difference", tables: part((row) => !differs(row)) },
    ].filter((section) => section.tables.length > 0),
    headline: `${rows.filter(differs).length} of ${rows.length} requirements differ`,
  };
}

function columnsOf(reports: SavedReport[]): Column[] {
  return reports.map(({ path, report }, index) => {
    const name = nameOf(report);
    const namesakes = reports.filter((other) => nameOf(other.report) === name);
    return { path, report, label: namesakes.length > 1 ? `${name} (${path})` : name, number: index + 1 };
  });
}

/** The name by which a cell links to its counterexample. */
export function anchorIn({ number, report }: Column, failure: RequirementResult): string {
  return `failure-${number}-${report.requirements.indexOf(failure) + 1}`;
}

export function legend(): string {
  return Object.values(OUTCOMES)
    .map(({ mark, words }) => `${mark} ${words}`)
    .join(" · ");
}

function tableOf(profile: string, all: Column[], results: RequirementResult[]): Table {
  // Another version of the same implementation has a column too, so that a dropped profile shows.
  const names = all
    .filter(({ report }) => Object.hasOwn(report.implementation.profiles, profile))
    .map(({ report }) => report.implementation.name);
  const columns = all.filter(({ report }) => names.includes(report.implementation.name));
  const sentences = new Map(
    results.filter((row) => row.profile === profile).map((row) => [row.id, row.sentence]),
  );
  const rows = [...sentences].map(([id, sentence]) => ({
    id,
    sentence,
    cells: columns.map((column) => cellOf(column, profile, id)),
  }));
  return { profile, columns, rows: rows.sort((a, b) => rank(a) - rank(b)) };
}

function cellOf(column: Column, profile: string, id: string): Cell {
  const result = column.report.requirements.find((row) => row.id === id);
  if (result && result.status !== "skipped") return { column, result, outcome: result.status };
  const hasProfile = Object.hasOwn(column.report.implementation.profiles, profile);
  const unclaimed = !hasProfile || (result !== undefined && isRuledOut(result));
  return { column, result, outcome: unclaimed ? "unclaimed" : "unjudged" };
}

function rank({ cells }: MatrixRow): number {
  const has = (...outcomes: Outcome[]): boolean => cells.some(({ outcome }) => outcomes.includes(outcome));
  if (!has("failed", "known")) return RANKS.noFailure;
  return has("passed") ? RANKS.passesAndFails : RANKS.fails;
}

/** A cell that is not claimed or not judged says nothing about the implementation, so it makes no difference. */
function differs(row: MatrixRow): boolean {
  return rank(row) === RANKS.passesAndFails;
}

/** The matrix as a file for programs. The counterexamples stay in the reports. */
export function matrixFile({ columns, sections }: Matrix): unknown {
  const rows = sections.flatMap(({ tables }) => tables.flatMap((table) => table.rows));
  return {
    matrix: 1,
    reports: columns.map(({ path, report }) => ({ path, implementation: report.implementation })),
    requirements: rows.map((row) => ({
      id: row.id,
      differs: differs(row),
      outcomes: columns.map(
        (column) => row.cells.find((cell) => cell.column === column)?.outcome ?? "unclaimed",
      ),
    })),
  };
}
