import { appendFileSync, statSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setImmediate } from "node:timers/promises";
import { JSONRPCClient, JSONRPCServer, JSONRPCServerAndClient } from "json-rpc-2.0";
import type { Profile } from "./faults/catalogue.js";
import { board } from "./implementations/board.js";
import { graph } from "./implementations/graph.js";
import { order } from "./implementations/order.js";
import { plan } from "./implementations/plan.js";
import { tracker } from "./implementations/tracker.js";

/** The adapter's one argument, as JSON. It uses no code of dagcheck, so every build meets the same program. */
export interface Subject {
  profile: Profile;
  claims: string[];
  /** The fault to switch on, if any. */
  name?: string;
  window?: Window;
}

/** Keeps the fault on for the first requests only. Files carry the count from one process to the next. */
export interface Window {
  requests: number;
  /** Grows by a byte with each request of the profile, other than a cancel. */
  tallyFile: string;
  /** Is made if the harness sits out a time-out on one of those first requests. */
  timeOutFile: string;
}

/** Just short of the default time-out, at which the harness may kill this process. */
const SILENCE_MS = 4500;

const { profile, claims, name, window }: Subject = JSON.parse(process.argv[2] ?? "");
let faulty = true;
let unanswered = 0;

const silence = setTimeout(() => {
  if (window && faulty && unanswered > 0) writeFileSync(window.timeOutFile, "");
}, SILENCE_MS).unref();

const peer = new JSONRPCServerAndClient(
  new JSONRPCServer(),
  new JSONRPCClient((message) => void process.stdout.write(`${JSON.stringify(message)}\n`)),
);

const service = { graph, tracker, board, plan, order }[profile]({
  has: (fault: string) => faulty && fault === name,
  claims: (capability) => claims.includes(capability),
  ask: (method, params) => peer.request(method, params),
});

for (const [method, handle] of Object.entries(service)) {
  peer.addMethod(method, async (params) => {
    if (window && method !== "graph.cancel") {
      appendFileSync(window.tallyFile, ".");
      faulty = statSync(window.tallyFile).size <= window.requests;
    }
    unanswered++;
    const result = await handle(params as never);
    unanswered--;
    return result;
  });
}
peer.addMethod("hello", () => ({
  protocol: 1,
  name: "unseen",
  version: "1",
  profiles: { [profile]: claims },
}));
peer.addMethod("ping", () => setImmediate({}));

createInterface({ input: process.stdin }).on("line", (line) => {
  silence.refresh();
  peer.receiveAndSend(JSON.parse(line));
});
