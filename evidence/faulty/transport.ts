import { createInterface } from "node:readline";
import { adapterFor, type Implementation } from "../../conformance/adapters/implementation.js";
import { profileOf } from "../../conformance/core/requirement.js";
import { createServer } from "../../conformance/protocol/server.js";
import type { Fault } from "../sound/fault.js";

type Pass = (line: string) => void;

interface Wiring {
  /** Stands between stdin and the server. */
  inward?(line: string, pass: Pass): void;
  /** Stands between the server and stdout. */
  outward?(line: string, pass: Pass): void;
}

function serving({ inward, outward }: Wiring): Fault["serve"] {
  return async (implementation: Implementation) => {
    const write: Pass = (line) => void process.stdout.write(`${line}\n`);
    const server = createServer(adapterFor(implementation), {
      send: (line) => (outward ? outward(line, write) : write(line)),
      log() {},
    });
    for await (const line of createInterface({ input: process.stdin })) {
      if (inward) inward(line, server.receive);
      else server.receive(line);
    }
  };
}

const onRefusal = (wrong: (line: string, pass: Pass) => void): Wiring => ({
  outward: (line, pass) => (line.includes('"refused"') ? wrong(line, pass) : pass(line)),
});

const rewrites = (pattern: RegExp, replacement: string): Wiring => ({
  outward: (line, pass) => pass(line.replace(pattern, replacement)),
});

let lateAdd = Promise.resolve();
let running = false;

const WIRINGS: Record<string, [Fault["blame"], Wiring, hangs?: true]> = {
  "refusal-sent-as-error": [
    "order.refuses-cycles",
    onRefusal((line, pass) => pass(line.replace(/"result":.*/, '"error":{"code":1,"message":"cycle"}}'))),
  ],
  "exits-on-a-cycle": ["plan.refuses-cycles", onRefusal(() => process.exit(1))],
  "logs-to-stdout": ["graph.refuses-cycles", onRefusal((line, pass) => pass(`found a cycle\n${line}`))],
  "refusal-is-never-flushed": ["order.refuses-unknown", onRefusal(() => {}), true],
  "writes-latin-1": [
    "order.ids-are-exact",
    { outward: (line) => void process.stdout.write(`${line}\n`, "latin1") },
  ],
  "reads-lines-up-to-64-kib": ["order.scale", { inward: (line, pass) => pass(line.slice(0, 65_536)) }, true],
  "task-ids-sent-as-text": ["tracker.initial-status", rewrites(/"task":\{"id":(\d+)/, '"task":{"id":"$1"')],
  "changed-sent-as-1": ["tracker.change-moves-forward", rewrites(/"changed":true/, '"changed":1')],
  "true-sent-as-1": ["plan.outputs-parsed", rewrites(/:true\b/g, ":1")],
  "callback-omits-its-run": ["graph.accepts-valid", rewrites(/"run":\d+,/, "")],
  "pipelined-add-is-overtaken": [
    "tracker.list-by-id",
    {
      inward(line, pass) {
        if (line.includes('"tracker.add"'))
          lateAdd = lateAdd.then(() => new Promise(setImmediate)).then(() => pass(line));
        else pass(line);
      },
    },
  ],
  "deaf-to-ping-during-a-run": [
    "graph.finishes",
    {
      inward(line, pass) {
        running ||= line.includes('"graph.run"');
        if (!running || !line.includes('"ping"')) pass(line);
      },
    },
    true,
  ],
};

/** Faults between a sound implementation and its pipes. */
export function transport(sound: (name: string) => Implementation): Fault[] {
  return Object.entries(WIRINGS).map(([label, [blame, wiring, hangs]]) => {
    const name = `transport/${label}`;
    const profile = profileOf({ id: blame }) as Fault["profile"];
    return {
      name,
      profile,
      blame,
      stdio: true,
      hangs,
      serve: serving(wiring),
      implementation: () => sound(name),
      unpatched: () => sound(name),
    };
  });
}
