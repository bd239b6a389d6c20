import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { ROOT, scratch } from "./fixtures/dagcheck.js";
import { SORTER } from "./fixtures/modules.js";
import { copyOfSource, folderWithTarball, succeed } from "./fixtures/packed.js";

/** Writes a starter and runs the commands that init prints, for one requirement. */
async function checkStarter(lang, cwd) {
  const printed = await succeed(`npx dagcheck init --lang ${lang} --profile order`, cwd);
  for (const command of printed.match(/(?<=^ {2}).*/gm)) {
    await succeed(
      command.replace(" check ", ` check --only order.dependencies-first --json ${lang}.json `),
      cwd,
    );
  }
  const { implementation, requirements } = JSON.parse(readFileSync(join(cwd, `${lang}.json`), "utf8"));
  expect(implementation.name).toBe(lang === "python" ? "adapter.py" : "my-implementation");
  expect(requirements.map(({ status }) => status)).toContain("passed");
}

// The hook sees each ES module, and the cache holds each CommonJS one.
const LIST_LOADED = `
import { createRequire, register } from "node:module";
const hook = 'import { writeSync } from "node:fs"; export function load(url, context, next) { writeSync(1, url + "\\\\n"); return next(url, context); }';
register("data:text/javascript," + encodeURIComponent(hook));
const { TodoList } = await import("dagcheck");
console.log(Object.keys(createRequire(import.meta.url).cache).join("\\n"), new TodoList().addTask("a").status);
`;

const USE_TYPES = `
import { type Task, TodoList } from "dagcheck";
import { check, type Implementation } from "dagcheck/conformance";
import type { describeConformance } from "dagcheck/vitest";

export const task: Task = new TodoList().addTask("a");
export const judge = (implementation: Implementation) => check(implementation);
// @ts-expect-error
new TodoList().changeTaskStatus(1, "DONE");
// @ts-expect-error
export const unnamed: Parameters<typeof describeConformance>[0] = { version: "1" };
`;

it("installed from a tarball, the command, the starters, the exports and the types all work", async () => {
  const cwd = await folderWithTarball();
  await succeed("npm init -y && npm install ./dagcheck-*.tgz", cwd);
  await checkStarter("python", cwd);
  await checkStarter("typescript", cwd);
  writeFileSync(join(cwd, "sorter.mjs"), `export default ${SORTER}`);
  await succeed("npx dagcheck check --module sorter.mjs --only order.dependencies-first --runs 1", cwd);
  await succeed(`echo '[{"id": "a"}]' | npx dagcheck inspect - --svg a.svg`, cwd);

  const installed = join(cwd, "node_modules/dagcheck");
  const files = readdirSync(installed, { recursive: true });
  const { exports } = JSON.parse(readFileSync(join(installed, "package.json"), "utf8"));
  expect(files).toEqual(
    expect.arrayContaining([...Object.values(exports).map((path) => join(path)), "docs/tutorial.md"]),
  );
  expect(files.filter((path) => /\.test\.|fixtures/.test(path))).toEqual([]);

  writeFileSync(join(cwd, "loaded.mjs"), LIST_LOADED);
  const loaded = await succeed("node loaded.mjs", cwd);
  expect(loaded).toMatch(/dist\/src\/index\.js.*READY_TO_EXECUTE/s);
  expect(loaded).not.toMatch(/node_modules\/(fast-check|graphology|@?libsql)|node:sqlite/);

  writeFileSync(join(cwd, "types.mts"), USE_TYPES);
  await succeed("npx dagcheck init --lang typescript --output all.mts", cwd);
  const options = "--noEmit --strict --module nodenext --types node";
  await succeed(
    `"$TOOLS/.bin/tsc" ${options} --typeRoots "$TOOLS/@types" types.mts adapter.mts all.mts`,
    cwd,
    {
      TOOLS: join(ROOT, "node_modules"),
    },
  );
});

it("installed from a git URL, the command checks an adapter", async () => {
  const [repository, cwd] = [copyOfSource(), scratch()];
  const git = "git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false";
  await succeed(`git init -q && git add -A && ${git} commit -qm source`, repository);
  await succeed('npm init -y && npm install "$URL"', cwd, { URL: `git+${pathToFileURL(repository)}` });
  await checkStarter("python", cwd);
});
