import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { PROFILE_NAMES, type ProfileName } from "../../profiles/registry.js";
import type { Implementation } from "../implementation.js";
import type { Names } from "./description.js";

const MAIN_METHOD: Record<ProfileName, string> = {
  order: "sort",
  plan: "execute",
  tracker: "create",
  board: "create",
  graph: "run",
};

const LOOKED_FOR = `looked for, as the default export or a named one: an Implementation, which is an object with any of ${PROFILE_NAMES.map(
  (name) => `${name}: {capabilities, ${MAIN_METHOD[name]}()}`,
).join(", ")}`;

type Members = Record<string, unknown>;

/** A module may leave out its name and version. */
export interface Exported {
  implementation: Partial<Implementation>;
  names: Names[];
  problems: string[];
}

const MEMBERS = ["name", "version", "limits", ...PROFILE_NAMES];

/** The `Implementation` that a file exports, or else the rest of a sentence that says why it has none. */
export async function implementationIn(file: string): Promise<Exported | string> {
  let module: Members;
  try {
    if (/ts$/.test(file)) await useTsx(file);
    module = await import(pathToFileURL(file).href);
  } catch (error) {
    return `cannot be loaded:\n${account(error, file)}`;
  }
  // A CommonJS module's exports are the members of `default`.
  const common: Members = Object(module.default);
  const whole = [module.default, common.default].find(hasProfile);
  const named = Object.entries({ ...common, ...module }).filter(([, value]) => hasProfile(value));
  if (!whole && new Set(named.map(([, value]) => value)).size > 1) {
    const names = named.map(([name]) => name).join(", ");
    return `exports several implementations (${names}); make the one to check its default export`;
  }
  const found = (whole ?? named[0]?.[1] ?? [module].find(hasProfile)) as Members | undefined;
  if (!found) return `exports no Implementation\n${LOOKED_FOR}`;
  const lacking = lackingIn(found);
  if (lacking.length > 0) return `exports an Implementation without ${lacking.join(", ")}\n${LOOKED_FOR}`;
  const exports = { ...common, ...module };
  const members = MEMBERS.filter((key) => found[key]);
  const beside = ["limits", ...PROFILE_NAMES].filter(
    (key) => !found[key] && (key === "limits" ? exports[key] : hasProfile({ [key]: exports[key] })),
  );
  return {
    implementation: Object.fromEntries(members.map((key) => [key, found[key]])),
    names: [{ owner: "its Implementation", has: Object.keys(found), wanted: MEMBERS }],
    problems: beside.map(
      (key) => `exports ${key} outside its Implementation, where dagcheck does not use it`,
    ),
  };
}

/** Without tsx beside the file, TypeScript is left to Node, which reads it from version 22.18. */
async function useTsx(file: string): Promise<void> {
  try {
    await import(pathToFileURL(createRequire(resolve(file)).resolve("tsx")).href);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "MODULE_NOT_FOUND") throw error;
  }
}

function hasProfile(value: unknown): boolean {
  return PROFILE_NAMES.some((name) => {
    const part: Members = Object(Object(value)[name]);
    return "capabilities" in part || (MAIN_METHOD[name] in part && !Array.isArray(part));
  });
}

function lackingIn(implementation: Members): string[] {
  return PROFILE_NAMES.filter((name) => implementation[name]).flatMap((name) => {
    const part = implementation[name] as Members;
    return [
      ...(Array.isArray(part.capabilities) ? [] : [`the list ${name}.capabilities`]),
      ...(typeof part[MAIN_METHOD[name]] === "function" ? [] : [`the method ${name}.${MAIN_METHOD[name]}`]),
    ];
  });
}

/** The error as Node prints it, with only the user's own lines. */
function account(error: unknown, file: string): string {
  const { code, stack = String(error) } = Object(error) as NodeJS.ErrnoException;
  if (code === "ERR_UNKNOWN_FILE_EXTENSION")
    return "This Node does not read TypeScript without tsx: npm install --save-dev tsx";
  // The error from `import` does not say where an ES module's syntax is wrong.
  const located =
    error instanceof SyntaxError &&
    spawnSync(process.execPath, ["--check", file], { encoding: "utf8" }).stderr;
  const isOwn = (line: string): boolean =>
    !/^\s+at .*node:|^Node\.js v/.test(line) && !line.includes(new URL(".", import.meta.url).href);
  return (located || stack).split("\n").filter(isOwn).join("\n").trim();
}
