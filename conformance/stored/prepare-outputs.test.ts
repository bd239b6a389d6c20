import { linkSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { dagcheck, ROOT, scratch } from "../../cli/fixtures/dagcheck.js";
import { holds, OUTPUT_KINDS } from "./output-kinds.js";
import { prepareOutputs } from "./prepare-outputs.js";

const released = (name) => readFileSync(join(ROOT, "cli/fixtures/version-1", name), "utf8");
const WHOLE = JSON.stringify({ ...JSON.parse(released("report.json")), shard: undefined });
const FILES = {
  "todo.py": "print('mine')\n",
  "notes.md": "## dagcheck: my notes\n",
  "sales.json": '{"report": 1, "total": 7}',
  "plan.json": '[{"id": "a"}]',
  "old.json": WHOLE,
  "new.json": WHOLE,
  "shard.json": released("report.json"),
  "case.json": released("corpus/order.json"),
  "bench.json": released("bench.json"),
};

function folder() {
  const cwd = scratch();
  for (const [name, text] of Object.entries(FILES)) writeFileSync(join(cwd, name), text);
  return cwd;
}

it.each([
  "check --only order --json todo.py",
  "check --only nonsense --json old.json --junit made/r.xml --html todo.py -- true",
  "check --markdown notes.md -- true",
  "check --json sales.json -- true",
  "check --html old.json -- true",
  "check --baseline sales.json --update-baseline -- true",
  "check --json old.json --graph old.json --runs many",
  "replay --json case.json case.json -- true",
  "report --json old.json new.json",
  "report old.json --badge todo.py",
  "merge --json shard.json new.json",
  "merge new.json --json new.json --nonsense",
  "inspect --json sales.json plan.json",
  "inspect plan.json --svg todo.py",
  "bench --json old.json",
  "bench --json bench.json --compare ./bench.json",
  "init --lang python --output todo.py",
])("%s exits 2 and changes nothing", async (line) => {
  const cwd = folder();
  expect((await dagcheck(line.split(" "), { cwd })).code).toBe(2);
  const after = readdirSync(cwd).map((name) => [name, readFileSync(join(cwd, name), "utf8")]);
  expect(Object.fromEntries(after)).toEqual(FILES);
});

it.each([
  ["soft", "old.json"],
  ["hard", "old.json"],
  ["sub/../old.json", "old.json"],
  ["here/absent.json", "absent.json"],
  ["dangling", "absent.json"],
])("knows %s for the input %s", (output, input) => {
  const cwd = folder();
  mkdirSync(join(cwd, "sub"));
  linkSync(join(cwd, "old.json"), join(cwd, "hard"));
  for (const [name, target] of Object.entries({ soft: "old.json", here: ".", dangling: "absent.json" }))
    symlinkSync(target, join(cwd, name));
  expect(() => prepareOutputs([["--json", `${cwd}/${output}`, "report"]], [join(cwd, input)])).toThrow(
    "also uses",
  );
});

it("takes each output for its own kind and for no other", async () => {
  const cwd = folder();
  for (const line of [
    "report old.json --junit junit --markdown markdown --html html --badge badge",
    "report old.json new.json --json matrix --junit junit.2 --markdown markdown.2 --html html.2",
    "inspect plan.json --json inspection --svg drawing",
  ])
    await dagcheck(line.split(" "), { cwd });
  const kindsOf = (name) => Object.keys(OUTPUT_KINDS).filter((kind) => holds(join(cwd, name), kind));
  for (const name of "junit markdown html badge matrix junit.2 markdown.2 html.2 inspection drawing bench.json".split(
    " ",
  ))
    expect(kindsOf(name)).toEqual([name.split(".")[0]]);
  expect(kindsOf("old.json")).toEqual(["report", "merged"]);
  expect(kindsOf("shard.json")).toEqual(["report"]);
});
