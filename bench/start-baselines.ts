import { UsageError } from "../text/usage-error.js";
import type { BaselineName } from "./names.js";
import type { Via } from "./results/results.js";
import { compiled } from "./subjects/compiled.js";
import { inProcess } from "./subjects/in-process.js";
import { overProtocol } from "./subjects/over-protocol.js";
import { packageFile } from "./subjects/package-file.js";
import { Crash, type Subject } from "./subjects/subject.js";
import type { Profile } from "./workloads/workload.js";

export interface BaselineOptions {
  baselines?: readonly BaselineName[];
  /** An adapter to run as the Python baseline. */
  python?: string;
}

const EVERY_CALL = ["render", "retry", "edges"];

const JAVASCRIPT = {
  reference: { name: "dagcheck's engine", capabilities: EVERY_CALL, hasRunner: true },
  map: { name: "plain JavaScript", capabilities: EVERY_CALL, hasRunner: true },
  "brute-force": { name: "brute force", capabilities: ["render"], hasRunner: false },
  graphology: { name: "graphology", capabilities: ["render"], hasRunner: false },
};

/** A baseline's tracker, its runner or both, reached by `via` if it can be. No runner is called directly. */
export async function baseline(
  id: BaselineName,
  profiles: readonly Profile[],
  via: Via,
  { python = packageFile("bench/baselines/tracker.py") }: BaselineOptions = {},
): Promise<Subject[]> {
  const subjects: Subject[] = [];
  for (const profile of profiles) {
    if (id === "cpp" || id === "python") {
      if (profile !== "tracker") continue;
      const started = await (id === "cpp"
        ? compiled()
        : overProtocol(id, ["python3", python], { fromOutside: via === "protocol" }));
      subjects.push(id === "cpp" ? started : { ...only(profile, started), name: `Python (${started.name})` });
      continue;
    }
    const { name, capabilities, hasRunner } = JAVASCRIPT[id];
    if (profile === "tracker" && via === "process") subjects.push(inProcess(id, name, capabilities));
    else if (profile === "tracker" || hasRunner) {
      const clock = via === "protocol" ? "outside" : "inside";
      const command = [process.execPath, packageFile("dist/bench/baselines/serve.js"), id, clock];
      subjects.push({ ...only(profile, await overProtocol(id, command)), name });
    }
  }
  return subjects;
}

function only(profile: Profile, subject: Subject): Subject {
  return { ...subject, supports: (workload) => workload.profile === profile && subject.supports(workload) };
}

/** The baselines that the options ask for. One that this machine cannot run is a note, unless it is the user's file. */
export async function* baselinesFor(
  tested: Subject,
  profiles: readonly Profile[],
  options: BaselineOptions,
  notes: string[],
): AsyncGenerator<Subject> {
  const usual: BaselineName[] = ["map", tested.via === "process" ? "cpp" : "reference"];
  for (const id of options.baselines ?? (options.python ? ["python" as const, ...usual] : usual)) {
    try {
      if (id !== tested.id) yield* await baseline(id, profiles, tested.via, options);
    } catch (error) {
      const isOptional = error instanceof Crash || (error instanceof UsageError && !options.python);
      if (!isOptional) throw error;
      notes.push(`skipped the baseline ${id}: ${error.message.split("\n")[0]}`);
    }
  }
}
