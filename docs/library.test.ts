import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { run } from "../cli/fixtures/dagcheck.js";

const page = readFileSync(new URL("library.md", import.meta.url), "utf8");
const examples = [...page.matchAll(/```js\n(.*?)\/\/ → (.*?)```/gs)].map(([, code, output]) => [
  output,
  code,
]);

test.each(examples)("the page's example prints %s", async (output, input) => {
  const ran = await run(process.execPath, ["--input-type=module"], { input, env: { FORCE_COLOR: "0" } });
  expect(ran).toMatchObject({ code: 0, stdout: output });
});
