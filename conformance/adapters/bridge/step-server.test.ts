import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { listenForSteps } from "./step-server.js";

/** A command that has reported its start and waits for `send`. */
async function waitingCommand() {
  const starts = new Map();
  const server = await listenForSteps((name) => new Promise((send) => starts.set(name, send)));
  onTestFinished(server.close);
  const command = spawn("bash", ["-c", server.program, "step", "s1"]);
  await vi.waitUntil(() => starts.has("s1"), { timeout: 60_000 });
  return { server, command, send: starts.get("s1"), exit: once(command, "exit") };
}

test("a command waits for its exit code", async () => {
  const { server, command, send, exit } = await waitingCommand();
  expect(server.waiting()).toEqual([`${command.pid}`]);
  send({ code: 77 });
  expect([(await exit)[0], server.waiting()]).toEqual([77, []]);
});

test("a command fails, and does not hang, when the bridge has gone", async () => {
  const { server, exit } = await waitingCommand();
  server.close();
  expect((await exit)[0]).toBe(1);
});

test("the code for a command that the tool has just killed is dropped", async () => {
  const { server, command, send, exit } = await waitingCommand();
  command.kill();
  await exit;
  send({ code: 0 });
  await vi.waitUntil(() => server.waiting().length === 0, { timeout: 60_000 });
  expect(command.signalCode).toBe("SIGTERM");
});
