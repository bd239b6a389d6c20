import { expect, it } from "vitest";
import { tracing } from "./trace.js";

it("prints the log in whole lines between the messages, however it is cut up", () => {
  const lines = [];
  const hear = tracing((line) => lines.push(line));
  hear("sent", "{}");
  for (const piece of ["o", "ne\r", "\ntwo\nthr"]) hear("logged", piece);
  hear("received", "[]");
  hear("logged", "ee\n");
  hear("logged", "x".repeat(5000));
  expect(lines).toEqual([
    "→ {}",
    "| one",
    "| two",
    "← []",
    "| three",
    expect.stringContaining("5000 characters"),
  ]);
});
