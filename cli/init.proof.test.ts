import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { PROFILE_NAMES } from "../conformance/profiles/registry.js";
import { idsWith } from "./fixtures/checked.js";
import { dagcheck, ROOT } from "./fixtures/dagcheck.js";
import { edited } from "./fixtures/modules.js";
import { project } from "./fixtures/project.js";
import { startPythonDirectly } from "./fixtures/python.js";

beforeAll(startPythonDirectly);

const ADAPTERS = {
  python: ["--module", "adapter.py"],
  typescript: ["--", "node", "--import", "tsx", "adapter.mts"],
};

/** Writes a starter, fills it in, and gives the report of a check in which nothing failed. */
async function passing(lang, profile, replacements, flags = []) {
  const cwd = project();
  cpSync(join(ROOT, "cli/fixtures/starters"), cwd, { recursive: true });
  await dagcheck(["init", "--lang", lang, "--profile", profile], { cwd });
  const file = join(cwd, ADAPTERS[lang].at(-1));
  writeFileSync(file, edited(readFileSync(file, "utf8"), replacements));
  const { code, stdout, stderr } = await dagcheck(
    ["check", "--seed", "1", "--runs", "1", "--json", "r.json", ...flags, ...ADAPTERS[lang]],
    { cwd },
  );
  expect(code, stdout + stderr).toBe(0);
  return JSON.parse(readFileSync(join(cwd, "r.json"), "utf8"));
}

const rows = (profile, names) => expect.arrayContaining(names.map((name) => `${profile}.${name}`));
const GRAPH = "eager continue limit attempts allow-failure always skips targets cancel resume".split(" ");
const ONLY_GRAPH = ["--only", GRAPH.map((name) => `graph.${name}`).join()];
const ONLY_BOARD = ["--only", "board.link,board.list"];
const BOARD = JSON.stringify(["start", "hold", "reopen", "cancel-blocks", "link", "list"]);

describe.each(["python", "typescript"])("the %s starter as it is written", (lang) => {
  it.each(PROFILE_NAMES)("passes %s", async (profile) => {
    const report = await passing(lang, profile, {});
    expect(report.implementation.profiles).toEqual({ [profile]: [] });
    expect(idsWith("passed", report).length).toBeGreaterThan(3);
  });

  it("has an id to put in the place of an unknown dependency", async () => {
    const flags = ["--claim", "refuses-unknown", "--only", "board.refuses-unknown"];
    expect(idsWith("passed", await passing(lang, "board", {}, flags))).toEqual(["board.refuses-unknown"]);
  });
});

describe("the TypeScript starter, filled in", () => {
  it("passes with a runner that retries, skips and cancels, and gives its limits", async () => {
    const report = await passing(
      "typescript",
      "graph",
      {
        "import type": 'import * as runner from "./runner.mjs";\nimport type',
        "capabilities: []": `capabilities: ${JSON.stringify(GRAPH)}`,
        "limits: {}": 'limits: { avoid: ["cycles"] }',
        "return standInRun(": "return runner.run(",
        "standInCancelled.add(run)": "runner.controllers.get(run).abort()",
      },
      ONLY_GRAPH,
    );
    expect([report.limits, idsWith("passed", report)]).toEqual([{ avoid: ["cycles"] }, rows("graph", GRAPH)]);
  });

  it("passes with a board that has further methods", async () => {
    const report = await passing(
      "typescript",
      "board",
      {
        "capabilities: []": `capabilities: ${BOARD}`,
        "  ready(): string[]": `  link(id, on) { this.tasks.get(id).depends_on.push(on); }
  list() { return [...this.tasks.values()]; }
  ready(): string[]`,
      },
      ONLY_BOARD,
    );
    expect(idsWith("passed", report)).toEqual(rows("board", ["link", "list"]));
  });
});
