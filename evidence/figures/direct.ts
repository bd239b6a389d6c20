import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { count, duration, figure } from "../../bench/report/numbers.js";
import { compiled } from "../../bench/subjects/compiled.js";
import { type Contest, caseOf } from "./contest.js";
import { type FigureOptions, table } from "./figures.js";

const SHAPES = ["chain", "star", "layered"];
const PROCESSES = 3;
const PAIRS = [
  { ours: "runGraph", theirs: "p-graph", size: 100, outcomes: [true, false], calls: 300 },
  { ours: "runGraph", theirs: "p-graph", size: 10_000, outcomes: [true, false], calls: 12 },
  { ours: "sortNodes", theirs: "toposort", size: 30_000, outcomes: [false], calls: 8 },
  { ours: "TodoList", theirs: "C++", size: 1_000_000, outcomes: [true], calls: 6 },
];

/** The fastest first call of several processes, and the fastest call of all, which is a warm one. */
async function timesOf(node: string, name: string, contest: Contest): Promise<[number, number]> {
  const script = fileURLToPath(new URL("time-contender.js", import.meta.url));
  const cpp = name === "C++" ? { subject: await compiled(), built: caseOf(contest) } : undefined;
  const processes: number[][] = [];
  while (processes.length < PROCESSES) {
    processes.push(
      cpp
        ? [(await cpp.subject.trial(cpp.built)).calls?.processor as number]
        : JSON.parse(execFileSync(node, [script, JSON.stringify([name, contest])], { encoding: "utf8" })),
    );
  }
  return [Math.min(...processes.map(([first]) => first as number)), Math.min(...processes.flat())];
}

function range(values: number[], shown: (value: number) => string): string {
  return `${shown(Math.min(...values))}–${shown(Math.max(...values))}`;
}

export async function measure({ small, node: nodes }: FigureOptions): Promise<string> {
  const versions = nodes.map(
    (node) => /\d+/.exec(execFileSync(node, ["--version"], { encoding: "utf8" }))?.[0],
  );
  const rows = [
    ["Against", "Size", "Engine, warm", ...versions.flatMap((major) => [`Node ${major}, first`, "warm"])],
  ];
  for (const { ours, theirs, outcomes, calls, ...pair } of PAIRS) {
    const size = small ? 100 : pair.size;
    const contests = SHAPES.flatMap((shape) =>
      outcomes.map((rootFails) => ({ shape, size, rootFails, calls })),
    );
    const [ownTimes, cells]: [number[], string[]] = [[], []];
    for (const node of nodes) {
      const [first, warm]: [number[], number[]] = [[], []];
      for (const contest of contests) {
        const [own, other] = [await timesOf(node, ours, contest), await timesOf(node, theirs, contest)];
        ownTimes.push(own[1]);
        first.push(other[0] / own[0]);
        warm.push(other[1] / own[1]);
      }
      cells.push(range(first, figure), range(warm, figure));
    }
    rows.push([theirs, count(size), range(ownTimes, duration), ...cells]);
  }
  return table(rows);
}
