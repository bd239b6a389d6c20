import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, it } from "vitest";
import {
  folderWithBuiltTarball,
  folderWithWheel,
  pytestWithoutIndex,
  shell,
  succeed,
} from "../cli/fixtures/packed.js";
import { startPythonDirectly } from "../cli/fixtures/python.js";

beforeAll(startPythonDirectly);

const page = readFileSync(new URL("tutorial.md", import.meta.url), "utf8");

/** Each code block, with the last file that the paragraph before it names, and the install that it is for. */
const blocks = [...page.matchAll(/((?:^.+\n)+)\n```(\w+)\n([\s\S]*?)^```$/gm)].map(
  ([, before, language, text]) => ({
    file: before.match(/(?<=`)\w+\.py(?=`)/g)?.at(-1),
    only: /^With the (wheel|tarball)/.exec(before)?.[1],
    language,
    text,
  }),
);

/** `…` stands for anything, and the number of spaces is free. */
function asPattern(shown) {
  const literal = (text) =>
    text
      .trim()
      .replace(/[.*+?^${}()|[\]\\]/g, "\\$&")
      .replace(/\s+/g, "\\s+");
  return new RegExp(`^\\s*${shown.split("…").map(literal).join("[^]*")}\\s*$`);
}

function side(diff, without) {
  const lines = diff.trimEnd().split("\n");
  return lines.flatMap((line) => (line.startsWith(without) ? [] : [line.slice(1)])).join("\n");
}

it.each([
  ["wheel", folderWithWheel, [1, 0, 0, 0, 0, 0]],
  ["tarball", folderWithBuiltTarball, [1, 0, 0, 0, 0]],
])("the tutorial works word for word, from the %s in a new folder", async (install, folder, exits) => {
  expect(blocks).toHaveLength(page.match(/^```\w/gm).length);
  const cwd = await folder();
  const env = install === "wheel" ? await pytestWithoutIndex() : {};
  // The wheel's turn makes the checks at full length, and the tarball holds the same command.
  if (install === "tarball") writeFileSync(join(cwd, "dagcheck.json"), '{"runs": 1}');
  const read = (file) => readFileSync(join(cwd, file), "utf8");
  const codes = [];
  // Each command has a shell of its own, which repeats the lines that changed the environment.
  let setUp = "";

  for (const { file, language, text } of blocks.filter(({ only = install }) => only === install)) {
    if (language === "sh") {
      await succeed(text, cwd, env);
      setUp += text.match(/^(\.|export) .*\n/gm).join("");
    } else if (language === "console") {
      const [, command, shown] = /^\$ (.*)\n([\s\S]*)/.exec(text);
      const { code, stdout, stderr } = await shell(setUp + command, cwd, env);
      expect(stdout, stderr).toMatch(asPattern(shown));
      codes.push(code);
    } else if (language === "diff") {
      const parts = read(file).split(side(text, "+"));
      expect(parts, text).toHaveLength(2);
      writeFileSync(join(cwd, file), parts.join(side(text, "-")));
    } else {
      writeFileSync(join(cwd, file), text);
    }
  }
  expect(codes).toEqual(exits);
  expect(read("report.html")).toContain("3: BLOCKED");
});
