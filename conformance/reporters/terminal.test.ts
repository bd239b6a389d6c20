import { expect, it } from "vitest";
import { Terminal } from "./terminal.js";

function printed(isTTY, env) {
  let text = "";
  const terminal = new Terminal({ isTTY, columns: 30, write: (part) => (text += part) }, env);
  terminal.progress({ profile: "tracker", cases: 12, judged: 3, inForce: 9 });
  terminal.line("ok \u001b[2J", "passed");
  return text;
}

it("shows progress within one line, and colour, on a terminal", () => {
  expect(printed(true, {})).toBe(
    "\r\u001b[K3 of 9 requirements judged; t\r\u001b[K\u001b[32mok \\u001b[2J\u001b[39m\n",
  );
});

it("leaves out colour under NO_COLOR", () => {
  expect(printed(true, { NO_COLOR: "1" })).toMatch(/\[Kok \\u001b\[2J\n$/);
});

it("prints plain lines elsewhere", () => {
  expect([printed(false, {}), printed(true, { TERM: "dumb" })]).toEqual([
    "ok \\u001b[2J\n",
    "ok \\u001b[2J\n",
  ]);
});
