// `npm run wheel [-- FOLDER]`: writes the Python wheel to FOLDER, or to the project's root.

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { bundle } from "./bundle.js";

/** pytest needs the ids before it runs anything. A report has them all, whatever the subject claims or does. */
function requirementIds(main: string, scratch: string): string[] {
  writeFileSync(join(scratch, "subject.py"), "def order_nodes(nodes): return {'refused': True}");
  const words = [main, "check", "--module", "subject.py", "--runs", "1", "--json", "-"];
  const { stdout, stderr } = spawnSync(process.execPath, words, { cwd: scratch, encoding: "utf8" });
  if (!stdout) throw new Error(`the bundled command gave no report:\n${stderr}`);
  return (JSON.parse(stdout) as { requirements: { id: string }[] }).requirements.map(({ id }) => id);
}

const stage = mkdtempSync(join(tmpdir(), "dagcheck-wheel-"));
try {
  for (const name of ["pyproject.toml", "dagcheck"])
    cpSync(join("python", name), join(stage, name), { recursive: true });
  cpSync("LICENSE", join(stage, "LICENSE"));
  const bundled = join(stage, "dagcheck/bundle");
  await bundle(bundled);
  const ids = requirementIds(join(bundled, "dist/cli/main.js"), stage);
  writeFileSync(join(bundled, "requirements.json"), JSON.stringify(ids));
  const hatchling = [
    "hatchling",
    "build",
    "--target",
    "wheel",
    "--directory",
    resolve(process.argv[2] ?? "."),
  ];
  execFileSync(resolve("scripts/python-tool"), hatchling, { cwd: stage, stdio: "inherit" });
} finally {
  rmSync(stage, { recursive: true });
}
