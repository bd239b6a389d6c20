import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { checked, idsWith } from "./fixtures/checked.js";
import { written } from "./fixtures/modules.js";

it("passes the published TodoList, unedited", async () => {
  const page = readFileSync("../shared/seeds/001_ab65e55b6d93d8af.txt", "utf8");
  const file = written({
    "todo.py": page.slice(page.indexOf("from __future__"), page.indexOf("\nComplexity\n")),
  });
  const { code, report } = await checked([
    "--module",
    file,
    "--claim",
    "forced,scale",
    "--runs",
    "5",
    "--seed",
    "1",
  ]);
  expect([code, idsWith("passed", report)]).toEqual([
    0,
    expect.arrayContaining(["tracker.forced", "tracker.render", "tracker.scale"]),
  ]);
});
