import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it, vi } from "vitest";
import { adapterFor } from "../conformance/adapters/implementation.js";
import { reference } from "../conformance/adapters/reference.js";
import { EXIT_CODES } from "../conformance/core/verdict.js";
import { PROFILES } from "../conformance/profiles/index.js";
import { CAPABILITIES } from "../conformance/profiles/registry.js";
import { AVOIDABLE } from "../conformance/protocol/limits.js";
import { createServer } from "../conformance/protocol/server.js";
import { schemaFiles } from "../scripts/schemas.js";

const read = (name) => readFileSync(new URL(name, import.meta.url), "utf8");
const pages = ["protocol", ...PROFILES.map(({ name }) => name)];

describe.each(PROFILES.map((profile) => [profile.name, profile]))("spec/%s.md", (name, { requirements }) => {
  const page = read(`${name}.md`);

  it("states the requirements that the suite checks, and no others", () => {
    const rows = [...page.matchAll(/^\| `(\w+\.[a-z-]+)` +\| +([^|]*?) *\| ([A-Z`].*\.) +\|$/gm)];
    const stated = rows.map(([, id, needs, sentence]) => [id, needs, sentence]);
    const checked = requirements.map(({ id, needs = [], sentence }) => [
      id,
      needs.map((n) => `\`${n}\``).join(", "),
      sentence,
    ]);
    expect(stated.sort()).toEqual(checked.sort());
  });

  it("names every capability, each of which some requirement needs", () => {
    for (const capability of CAPABILITIES[name]) {
      expect(page).toContain(`\`${capability}\``);
      expect(requirements.flatMap(({ needs = [] }) => needs)).toContain(capability);
    }
  });
});

it("describes every value of limits.avoid, and every verdict", () => {
  const page = read("protocol.md");
  for (const name of AVOIDABLE) expect(page).toContain(`| \`"${name}"\``);
  for (const [verdict, code] of Object.entries(EXIT_CODES))
    expect(page).toContain(`| \`${verdict}\` | ${code} |`);
});

it("describes every method", () => {
  const text = pages.map((name) => read(`${name}.md`)).join("");
  const names = PROFILES.flatMap(({ methods, callbacks = [] }) => [...methods, ...callbacks]).map(
    ({ name }) => name,
  );
  expect(names.filter((name) => !text.includes(`\`${name}`))).toEqual([]);
});

describe.each(pages)("the examples in spec/%s.md", (name) => {
  const examples = [...read(`${name}.md`).matchAll(/^```exchange\n(.*?)\n```/gms)].map(([, text]) =>
    text.split("\n"),
  );

  it.each(examples.map((lines, index) => [index + 1, lines]))(
    "example %i is what the reference does",
    async (_, lines) => {
      const written = [];
      const server = createServer(adapterFor(reference()), {
        send: (line) => written.push(JSON.parse(line)),
        log: console.error,
      });
      for (const line of lines) {
        const message = { jsonrpc: "2.0", ...JSON.parse(line.slice(2)) };
        if (line.startsWith("→")) {
          expect(written).toEqual([]);
          server.receive(JSON.stringify(message));
          await new Promise(setImmediate);
        } else {
          await vi.waitUntil(() => written.length > 0, { timeout: 30_000 });
          expect(written.shift()).toEqual(message);
        }
      }
      expect(written).toEqual([]);
    },
  );
});

it("holds the schemas that `npm run schemas` writes", () => {
  const names = readdirSync(new URL("schemas", import.meta.url));
  expect(new Map(names.map((name) => [name, read(`schemas/${name}`)]))).toEqual(schemaFiles());
});
