import { createHash } from "node:crypto";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { quote } from "../../text/excerpt.js";
import { UsageError } from "../../text/usage-error.js";
import { own } from "../core/compare.js";
import { type Report, type StoredCase, storedCase } from "../core/report.js";
import { KINDS, REQUIREMENTS } from "../profiles/index.js";
import type { SavedCase } from "../runner/finding.js";
import { contentOf, parsedAs, readJson, type StoredFile } from "./read-stored.js";
import { jsonText, replaceFile } from "./write-file.js";

/** `story` is for the reader; it is not run. */
export const caseFile = storedCase.extend({
  case: z.literal(1),
  requirement: z.string(),
  story: z.array(z.string()).optional(),
  /** It did not fail every time, so it is run several times. */
  flaky: z.boolean().optional(),
});

/** dagcheck's other files, which may share the folder. */
const OTHER_FORMATS = ["report", "matrix", "baseline", "bench"];

export function revive(
  requirement: string,
  { kind: name, data }: StoredCase,
  source: string,
  again: string,
): SavedCase {
  const kind = KINDS.get(name);
  if (!kind || !REQUIREMENTS.some(({ id }) => id === requirement)) {
    const what = kind ? `requirement ${quote(requirement)}` : `kind of case ${quote(name)}`;
    throw new UsageError(`${source}: this dagcheck has no ${what}; it may come from a newer one`);
  }
  return {
    requirement,
    testCase: { kind, data: parsedAs(kind.schema, data, `${source}: a damaged case`) },
    path: source,
    again,
  };
}

/** Gives the command that replays a file. */
type Again = (path: string) => string;

/** The cases in these files and folders. */
export async function readCases(paths: string[], again: Again): Promise<SavedCase[]> {
  const cases: SavedCase[] = [];
  for (const path of paths) {
    if (isFolder(path)) cases.push(...(await readCorpus(path, again)));
    else cases.push(caseIn(await readJson(path, "case"), path, again));
  }
  return cases;
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function caseIn(stored: StoredFile, path: string, again: Again): SavedCase {
  const file = contentOf(stored, "case", caseFile);
  return { ...revive(file.requirement, file, path, again(path)), flaky: file.flaky };
}

/** The saved cases in a folder, by file name. A folder that does not exist yet holds none. */
export async function readCorpus(folder: string, again: Again): Promise<SavedCase[]> {
  let names: string[];
  try {
    names = existsSync(folder)
      ? readdirSync(folder).filter((name) => name.endsWith(".json") && !name.startsWith("."))
      : [];
  } catch (error) {
    throw new UsageError(`cannot read the corpus ${folder}: ${(error as Error).message}`);
  }
  const saved: SavedCase[] = [];
  for (const path of names.sort().map((name) => join(folder, name))) {
    const stored = await readJson(path, "case");
    if (!OTHER_FORMATS.some((format) => own(stored.value, format))) saved.push(caseIn(stored, path, again));
  }
  return saved;
}

/** Saves each counterexample that the folder does not hold yet, and gives the paths of the new files. */
export function saveCounterexamples(folder: string, { requirements }: Report): string[] {
  return requirements.flatMap(({ id, status, counterexample }) => {
    // The case of an unjudged row is a lone time-out, which may be nobody's fault.
    if (!counterexample || status === "unjudged") return [];
    const { lines, subject, expected, actual, flaky, case: stored } = counterexample;
    const digest = createHash("sha256").update(JSON.stringify(stored)).digest("hex").slice(0, 8);
    const path = join(folder, `${id}-${digest}.json`);
    if (existsSync(path)) return [];
    const story = [...lines, `${subject}: expected ${expected}, got ${actual}`];
    replaceFile(path, jsonText({ case: 1, requirement: id, story, flaky, ...stored }));
    return [path];
  });
}
