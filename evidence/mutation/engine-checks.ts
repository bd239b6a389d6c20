import { adapterFor, type Implementation } from "../../conformance/adapters/implementation.js";
import { reference } from "../../conformance/adapters/reference.js";
import { PROFILES } from "../../conformance/profiles/index.js";
import { inProcess } from "../../conformance/protocol/in-process.js";
import { DEFAULT_TIMEOUT } from "../../conformance/runner/defaults.js";
import { runSuite } from "../../conformance/runner/run-suite.js";
// The engine loads this only when a file is opened. Stryker must see its constants being made outside any test.
import "../../src/engine/tracker/sqlite/sqlite-store.js";

/** The first cases are the same whatever their number, so fewer runs can only lower the score. */
const SETTINGS = { seed: 1, runs: 25, settle: 5, drawn: new Map() };

/** One way to set up the engine, and the profiles or requirements that it is held to. */
export interface EngineCheck {
  name: string;
  implementation(): Implementation;
  requirements: string[];
}

function levelByLevel(): Implementation {
  const { graph, ...rest } = reference({ levels: true });
  return {
    ...rest,
    graph: graph && { ...graph, capabilities: graph.capabilities.filter((claim) => claim !== "eager") },
  };
}

export const ENGINE_CHECKS: EngineCheck[] = [
  {
    name: "default",
    implementation: reference,
    requirements: ["order", "plan", "tracker", "graph"],
  },
  { name: "strict", implementation: () => reference({ strict: true }), requirements: ["tracker.strict"] },
  {
    name: "fail-fast",
    implementation: () => reference({ failFast: true }),
    requirements: ["graph.fail-fast"],
  },
  {
    name: "levels",
    implementation: levelByLevel,
    requirements: [
      "graph.parallel",
      "graph.runs-every-step",
      "graph.continue",
      "graph.attempts",
      "graph.always",
    ],
  },
];

/** The first requirement that the cases of `only` break, if they break one. */
export async function firstBroken(
  { implementation }: EngineCheck,
  only: string[],
  onCase: () => void,
): Promise<string | undefined> {
  const stop = new AbortController();
  let broken: string | undefined;
  await runSuite(PROFILES, inProcess(adapterFor(implementation()), DEFAULT_TIMEOUT), {
    ...SETTINGS,
    only,
    onCase,
    signal: stop.signal,
    again: () => "",
    onFinding({ requirement }) {
      broken ??= requirement.id;
      stop.abort();
    },
  });
  return broken;
}
