import { expect, it, vi } from "vitest";
import { z } from "zod";
import { empty } from "./messages.js";
import { method } from "./method.js";
import { handle } from "./profile-protocol.js";
import { createServer } from "./server.js";

const HALVE = method("halve", z.object({ number: z.int() }), empty);

it.each([
  ['{"jsonrpc":"2.0","id":1,"method":"halve","params":{"number":"two"}}', -32602],
  ['{"jsonrpc":"2.0","id":1,"method":"halve"}', -32602],
  ['{"jsonrpc":"2.0","id":1,"method":"double","params":{}}', -32601],
  ['{"jsonrpc":"2.0","id":1,"method":"halve","params":{"number":2}}', -32603],
  ["[]", -32600],
  ["null", -32600],
  ['{"jsonrpc":"2.0","id":1}', -32600],
  ['{"jsonrpc":"2.0","method":7}', -32600],
  ["halve 2", -32700],
])("answers %s with the code %i", async (line, code) => {
  const sent = [];
  const handlers = [handle(HALVE, () => Promise.reject(new Error("boom")))];
  createServer(() => ({ handlers }), { send: (reply) => sent.push(JSON.parse(reply)), log() {} }).receive(
    line,
  );
  await vi.waitFor(() => expect(sent).toMatchObject([{ error: { code } }]));
});
