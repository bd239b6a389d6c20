import { example, gives } from "../example.js";
import { all, atFirst, atStart } from "../run-record.js";
import { runsOf } from "../script.js";
import type { GraphFeature } from "./feature.js";
import { NOT_RESUMED, someMoment, withoutField } from "./series.js";

export const durable: GraphFeature = {
  needs: "durable",
  excludes: NOT_RESUMED,
  // A kill costs a process.
  rarity: 0.25,
  isIn: (data) => runsOf(data).some(({ kill }) => kill !== undefined),
  add(random, data) {
    const runs =
      data.runs && data.runs.length > 1
        ? data.runs
        : random.pick([
            [{}, {}],
            [{}, {}, {}],
          ]);
    const certain = random.int(0, runs.length - 2);
    const isKilled = (run: number): boolean =>
      run === certain || (run < runs.length - 1 && (!data.runs || random.chance(0.3)));
    const kill = (): number => Math.floor(someMoment(random, data) / (runs.length - 1));
    return {
      ...data,
      runs: runs.map((run, index) =>
        isKilled(index) ? { ...run, cancel: undefined, kill: kill() } : { ...run },
      ),
    };
  },
  without: (data) => withoutField(data, "kill"),
  withoutOpen: (data) =>
    runsOf(data).at(-1)?.kill === undefined ? undefined : { ...data, runs: [...runsOf(data), {}] },
  isSuspect: ({ resumes }) => resumes === "a kill",
  requirements: [
    {
      id: "graph.durable",
      sentence:
        "A run whose process was killed is resumed from its `path`, by a new process, like any other.",
      needs: ["durable"],
      harm: "work",
      owns: ["durable"],
      times: 2,
      examples: [
        example(
          "a b:a c:b d:c",
          { a: gives(false), d: { input_map: { x: "$a", y: "$c" } } },
          { runs: [{ kill: 2 }, { kill: 1 }, {}] },
        ),
      ],
      situations: {
        "kills after which a step is kept": all(
          ({ first }) => first.resumes === "a kill",
          atFirst(({ kept }) => kept),
          atStart(() => true),
        ),
      },
    },
  ],
};
