import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { run } from "../cli/fixtures/dagcheck.js";

const pages = ["library.md", "model.md"].map((name) => readFileSync(new URL(name, import.meta.url), "utf8"));
const examples = [...pages.join("").matchAll(/```js\n(.*?)\/\/ → (.*?)```/gs)].map(([, code, output]) => [
  output.replaceAll("// → ", ""),
  code,
]);

test.each(examples)("an example of the library or the model prints %s", async (output, input) => {
  const ran = await run(process.execPath, ["--input-type=module"], { input, env: { FORCE_COLOR: "0" } });
  expect(ran).toMatchObject({ code: 0, stdout: output });
});
