import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, extname, join } from "node:path";
import { UsageError } from "../../../text/usage-error.js";
import { Breakdown } from "../../protocol/breakdown.js";
import { child } from "../../protocol/child.js";
import { limits } from "../../protocol/limits.js";
import { Session } from "../../protocol/session.js";
import { claimedWith } from "./claim.js";
import { DESCRIBE, type Description, type Introduction } from "./description.js";
import { nearMisses } from "./near-misses.js";

const ROOT = join(createRequire(import.meta.url).resolve("dagcheck/package.json"), "..");
// -B keeps __pycache__ out of the user's folders, and -u lets what the module prints arrive at once.
const PYTHON = [process.env.DAGCHECK_PYTHON || "python3", "-Bu", join(ROOT, "python/client")];
const NODE = [process.execPath, join(ROOT, "dist/conformance/adapters/module/bridge.js")];

interface ModuleAdapter {
  command: string[];
  /** What the user may want to know about what is checked and what is not. */
  notes: string[];
}

/** The adapter for a Python or JavaScript file. Loads the file once, within `timeout` ms, to see what it holds. */
export async function moduleAdapter(
  file: string,
  changes: readonly string[],
  timeout: number,
): Promise<ModuleAdapter> {
  const bridge = [...bridgeFor(file), file];
  const description = await describe(bridge, file, timeout);
  const { profiles, declared = [] } = description;
  const notes = [...description.problems, ...unread(description)].map((problem) => `${file} ${problem}`);
  if (Object.keys(profiles).length === 0) throw new UsageError(notes.join("\n"));

  const claimed = claimedWith(profiles, changes, declared);
  const assumed = Object.entries(profiles).flatMap(([profile, { unpublished = [] }]) =>
    unpublished.filter(
      (capability) => claimed[profile]?.includes(capability) && !declared.includes(capability),
    ),
  );
  if (assumed.length > 0) {
    notes.push(
      `checking ${assumed.join(", ")} by dagcheck's rules, since the published interface has none; to leave one out: --claim=-${assumed[0]}`,
    );
  }
  // The hash tells two versions of a file apart when their reports are compared.
  const version = createHash("sha256").update(readFileSync(file)).digest("hex").slice(0, 7);
  const introduction: Introduction = { name: basename(file), version, profiles: claimed };
  return { command: [...bridge, JSON.stringify(introduction)], notes };
}

/** What the module seems to offer, but dagcheck does not read. */
function unread(description: Description): string[] {
  const owners = [description, ...Object.values(description.profiles)].flatMap(({ names = [] }) => names);
  const known = Object.keys(limits.shape);
  const unknown = Object.keys(description.limits ?? {}).filter((name) => !known.includes(name));
  return [
    ...owners.flatMap(nearMisses),
    ...unknown.map((name) => `has the limit ${name}, which is ignored; the limits are ${known.join(", ")}`),
  ];
}

function bridgeFor(file: string): string[] {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile())
    throw new UsageError(`cannot load ${file}: ${stats ? "it is not a file" : "there is no such file"}`);
  if (/^\.py$/i.test(extname(file))) return PYTHON;
  if (/^\.[cm]?[jt]s$/.test(extname(file))) return NODE;
  throw new UsageError(
    `--module takes a Python file (.py) or a JavaScript module (.js, .mjs, .cjs), and ${file} is neither`,
  );
}

async function describe(bridge: string[], file: string, timeout: number): Promise<Description> {
  let session: Session | undefined;
  try {
    session = new Session(child(bridge), { timeout });
    return await session.request(DESCRIBE, {});
  } catch (error) {
    if (!(error instanceof Breakdown)) throw error;
    const cause =
      error.kind === "timeout"
        ? `it was still loading after ${timeout} ms. It should only define things; if it is slow, raise --timeout and any --budget`
        : `got ${error.message}`;
    const output = error.stderr.trimEnd().replace(/^(?=.)/gm, "  | ");
    throw new UsageError(
      `${file} cannot be loaded: ${cause}${output && `\nthe end of its output:\n${output}`}`,
    );
  } finally {
    await session?.kill();
  }
}
