import fc from "fast-check";
import { expect, it } from "vitest";
import { LineReader } from "./line-reader.js";

function read(chunks, maxBytes = undefined) {
  const lines = [];
  const reader = new LineReader((line) => lines.push(line), maxBytes);
  for (const chunk of chunks) reader.push(Buffer.from(chunk));
  return { lines, unfinished: reader.unfinished };
}

const text = fc
  .string({ unit: fc.constantFrom("a", "{", " ", "\r", "é", "\u2028", "😀", "\0"), maxLength: 12 })
  .filter((line) => !line.endsWith("\r"));

it("gives the same lines wherever the bytes are cut", () => {
  const ended = fc.array(fc.tuple(text, fc.constantFrom("\n", "\r\n")));
  fc.assert(
    fc.property(ended, text, fc.array(fc.nat()), (lines, rest, cuts) => {
      const bytes = Buffer.from(lines.flat().join("") + rest);
      const ends = [...cuts.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
      const chunks = ends.map((end, at) => bytes.subarray(ends[at - 1] ?? 0, end));
      expect(read(chunks, 48)).toEqual({ lines: lines.map(([line]) => line), unfinished: rest });
    }),
    { seed: 1, numRuns: 500 },
  );
});

it("takes a line of exactly the limit, and not a byte more, ended or not", () => {
  expect(read(["abcd\r", "\n", "abcd\n"], 4).lines).toEqual(["abcd", "abcd"]);
  expect(() => read(["abcde\n"], 4)).toThrow("a line longer than");
  expect(() => read(["abc", "def"], 4)).toThrow("a line longer than");
});

it("refuses bytes that are not UTF-8", () => {
  expect(() => read([[0x61, 0xe9, 0x0a]])).toThrow("not UTF-8");
});
