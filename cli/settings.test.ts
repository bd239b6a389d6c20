import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { SERVE, TRACKER } from "./fixtures/checked.js";
import { dagcheck, scratch } from "./fixtures/dagcheck.js";

const FAILING = { command: [...TRACKER, "shallow"], only: ["tracker.failure-cascades"], runs: 1, seed: 1 };

function project(settings) {
  const cwd = scratch();
  writeFileSync(join(cwd, "dagcheck.json"), JSON.stringify(settings));
  return { cwd };
}

it("check and replay need no flags, and a subject on the command line replaces the file's", async () => {
  const here = project({ ...FAILING, corpus: "corpus" });
  expect((await dagcheck(["check"], here)).code).toBe(1);
  expect((await dagcheck(["replay"], here)).code).toBe(1);
  expect((await dagcheck(["replay", "--", ...TRACKER], here)).code).toBe(0);
  expect((await dagcheck(["check", "--"], here)).code).toBe(2);
});

it("replay takes the baseline from the file", async () => {
  const here = project({ ...FAILING, corpus: "corpus", baseline: "b.json" });
  expect((await dagcheck(["check", "--update-baseline"], here)).code).toBe(0);
  expect(await dagcheck(["replay"], here)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("1 known"),
  });
});

it.each([
  [{ ...FAILING, baselin: "b.json" }, 'dagcheck.json: unknown option "baselin"; did you mean "baseline"?'],
  [{ command: "python3 adapter.py" }, "command: Invalid input: expected array"],
  [{ ...FAILING, module: "a.py" }, "not both"],
  [{ ...FAILING, json: "dagcheck.json" }, "would overwrite dagcheck.json"],
  [{ command: SERVE, nodes: 9 }, "add --claim=-scale"],
])("bad settings exit 2 with the cause (%#)", async (settings, cause) => {
  expect(await dagcheck(["check"], project(settings))).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(cause),
  });
});

it("flags override the file, and claims and limits reach the report and the again: command", async () => {
  const flags = "--claim scale,-scale --avoid odd-ids --workers 3 --nodes 9";
  const { stdout } = await dagcheck(
    ["check", "--json", "-", ...flags.split(" ")],
    project({ ...FAILING, nodes: 5 }),
  );
  expect(JSON.parse(stdout).limits).toEqual({ avoid: ["odd-ids"], workers: 3, nodes: 9 });
  expect(stdout).toContain(flags);
});

it("two runs that update one baseline at once both leave their failure in it", async () => {
  // Each adapter waits for the other, so both runs have read the baseline before either writes it.
  const wait = 'touch "$0"; until [ -e 0 ] && [ -e 1 ]; do sleep 0.05; done; exec "$@"';
  const here = project({ ...FAILING, baseline: "b.json", updateBaseline: true });
  const ids = ["tracker.failure-cascades", "tracker.render"];
  await Promise.all(
    ids.map((id, n) =>
      dagcheck(["check", "--only", id, "--", "sh", "-c", wait, `${n}`, ...FAILING.command, "newline"], here),
    ),
  );
  const { known } = JSON.parse(readFileSync(join(here.cwd, "b.json"), "utf8"));
  expect(known.map(({ id }) => id)).toEqual(ids);
  expect(readdirSync(here.cwd)).toEqual(["0", "1", "b.json", "dagcheck.json"]);
});
