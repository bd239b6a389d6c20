import { avoids, limitInWords } from "../conformance/protocol/limits.js";
import type { FormatName } from "../graphs/files/format-names.js";
import { readGraphFile, toWorkload } from "../graphs/files/read-graph.js";
import { UsageError } from "../text/usage-error.js";
import { visible } from "../text/visible.js";
import { sizesFor } from "./sizes.js";
import type { Subject } from "./subjects/subject.js";
import { GRAPH_WORKLOADS } from "./workloads/graph-workloads.js";
import { ownGraph } from "./workloads/own-graph.js";
import { TRACKER_WORKLOADS } from "./workloads/tracker-workloads.js";
import { fansOut, PROFILES, type Workload } from "./workloads/workload.js";

export interface WorkloadOptions {
  only?: string[];
  graph?: string;
  format?: FormatName;
}

/** The workloads that the options ask for, the tracker's before the runner's. */
export async function chooseWorkloads({ only, graph, format }: WorkloadOptions): Promise<Workload[]> {
  if (format && !graph) throw new UsageError("--format needs --graph FILE");
  const own = graph ? await readOwnGraph(graph, format) : [];
  const known = [...own, ...TRACKER_WORKLOADS, ...GRAPH_WORKLOADS];
  const all = PROFILES.flatMap((profile) => known.filter((workload) => workload.profile === profile));
  if (!only) return all;

  const unknown = only.find((word) => !all.some((workload) => namesOf(workload, own).includes(word)));
  if (unknown?.startsWith("graph.own")) throw new UsageError(`the workload ${unknown} needs --graph FILE`);
  if (unknown !== undefined) {
    const names = [...new Set(all.map(({ name }) => name))].join(", ");
    throw new UsageError(
      `there is no workload "${unknown}"; there are ${names}. Choose a profile with tracker or graph, or as in graph.chain`,
    );
  }
  return all.filter((workload) => namesOf(workload, own).some((name) => only.includes(name)));
}

/** Every word of `--only` that chooses a workload. With a file, the word `graph` is that file and not the profile. */
function namesOf({ profile, name, phases }: Workload, own: Workload[]): string[] {
  return [
    name,
    `${profile}.${name === "graph" ? "own" : name}`,
    `${profile}.*`,
    ...(profile === "graph" && own.length > 0 ? [] : [profile]),
    ...phases.map((phase) => phase.name),
  ];
}

async function readOwnGraph(path: string, format?: FormatName): Promise<Workload[]> {
  const file = await readGraphFile(path, { format });
  const { nodes, warnings } = toWorkload(file);
  for (const warning of warnings) console.error(`dagcheck: warning: ${visible(warning)}`);
  return ownGraph(file.name, nodes);
}

/** The workloads that an adapter's claims and limits allow. What they leave out of a claimed profile is a note. */
export function allowedWorkloads(asked: Workload[], adapter: Subject, notes: string[]): Workload[] {
  const { name, limits = {} } = adapter;
  const claimed = asked.filter((workload) => adapter.supports({ ...workload, needs: undefined }));
  if (claimed.length === 0) {
    const profiles = [...new Set(asked.map(({ profile }) => `the ${profile} profile`))].join(" or ");
    throw new UsageError(`this run measures ${profiles}, which the adapter's hello does not claim`);
  }
  if (limits.nodes) notes.push(`${limitInWords(limits, "nodes")}, so no larger case is sent`);
  const supported = claimed.filter((workload) => adapter.supports(workload));
  const unclaimed = claimed.flatMap((workload) => (supported.includes(workload) ? [] : workload.name));
  if (unclaimed.length > 0) notes.push(`${name} does not claim the capabilities for ${unclaimed.join(", ")}`);
  const fitting = supported.filter((workload) => sizesFor(workload, undefined, limits.nodes).length > 0);
  if (fitting.length < supported.length) notes.push("your graph is over that limit");
  const branching = avoids(limits, "fan-out") ? fitting.filter(fansOut) : [];
  if (branching.length > 0) {
    const names = new Set(branching.map((workload) => workload.name));
    notes.push(`${limitInWords(limits, "fan-out")}, which rules out ${[...names].join(", ")}`);
  }
  const allowed = fitting.filter((workload) => !branching.includes(workload));
  if (allowed.length === 0) throw new UsageError(`there is nothing to measure: ${notes.join("; ")}`);
  return allowed;
}
