import { describe, expect, it } from "vitest";
import { brief, read, refusal } from "./fixtures/read.js";

const task = (id, ...depends_on) => ({ id, depends_on });
const [a, b] = [task("a"), task("b", "a")];
const bare = [{ id: "a" }, { id: "b" }];
const messages = ({ warnings }) => warnings.map(({ message }) => message);

describe("a plan's tasks are found, with no warning,", () => {
  it.each([
    ["under any name", { id: "plan-7", work_items: [a, b] }],
    ["deep in the file", { result: { roadmap: { items: [a, b] } } }],
    [
      "in groups",
      {
        stages: [
          { id: "s1", jobs: [a] },
          { id: "s2", jobs: [b] },
        ],
      },
    ],
    [
      "in groups in the usual place",
      {
        plan: [
          { id: 1, steps: [a] },
          { id: 2, steps: [b] },
        ],
      },
    ],
    [
      "in groups in a bare list",
      [
        { wave: 1, tasks: [a] },
        { wave: 2, tasks: [b] },
      ],
    ],
    ["in a list of lists", { batches: [[a], [b]] }],
    ["in groups by name", { setup: { tasks: [{ id: "a" }] }, build: { tasks: [b] } }],
    ["in lists that depend on each other", { backend: [a], frontend: [b] }],
    [
      "with dependencies in an object",
      { tasks: [{ task_name: "a" }, { task_name: "b", data: { dependencies: ["a"] } }] },
    ],
    [
      "by a table of their ids",
      { phases: [{ id: "a", tasks: [{ id: "t" }] }, { id: "b" }], deps: { b: ["a"] } },
    ],
    ["as ids beside a table", { tasks: ["a", "b"], dependencies: { b: ["a"] } }],
    ["with their dependents", [{ ...a, dependent_tasks: ["b"] }, b]],
    ["by id", { jobs: { a: {}, b: { needs: "a" } } }],
    ["by id at the top", { a: { title: "A" }, b: { depends_on: ["a"] } }],
    [
      "beside other lists",
      { risks: [{ id: "r" }], steps: ["prose"], actions: [a, b], waves: [["a"], ["b"]] },
    ],
    ["with only their dependents", [{ id: "a", blocks: ["b"] }, { id: "b" }]],
    ["beside packages", { tasks: [a, b], dependencies: { npm: ["zod"] }, prerequisites: ["Node 20"] }],
    ["around subtasks", { phases: [a, b].map((phase) => ({ ...phase, subtasks: [{ id: 1 }] })) }],
    ["under task_graph", { task_graph: { tasks: [a, b] } }],
    ["with subtasks in prose", { tasks: [{ ...a, subtasks: ["do it"] }, b] }],
    [
      "by step_id",
      [
        { agent_id: "x", step_id: "a" },
        { agent_id: "y", step_id: "b", deps: ["a"] },
      ],
    ],
    [
      "by name",
      {
        stages: [
          { step: 1, name: "a" },
          { step: 2, name: "b", depends_on: ["a"] },
        ],
      },
    ],
    ["with dependent_task_ids", [{ task_id: "a" }, { task_id: "b", dependent_task_ids: ["a"] }]],
    [
      "with blocked_by",
      [
        { id: "a", requires: [] },
        { id: "b", blockedBy: ["a"], requires: ["gpu"] },
      ],
    ],
    ["with words for no dependency", [{ id: "a", dependencies: "None" }, b]],
    [
      "with -1 for no dependency",
      [
        { id: "a", dep: [-1] },
        { id: "b", dep: ["a"] },
      ],
    ],
    ["with objects for dependencies", [a, { id: "b", depends_on: [{ task_id: "a", kind: "hard" }] }]],
    ["with an object for the list", [a, { id: "b", dependencies: { requires: ["a"], blocks: [] } }]],
    ["with a table by id", { tasks: bare, schedule: { dependency_graph: { a: [], b: ["a"] } } }],
    ["with a table of rows", { items: bare, dependencies: [{ task_id: "b", depends_on: "a" }] }],
    ["with a table that repeats them", { tasks: [a, b], dependency_graph: { a: ["b"], b: [] } }],
    ["with edges that repeat them", { tasks: [a, b], graph: { edges: [{ from: "b", to: "a" }] } }],
  ])("%s", async (_, content) => {
    const file = await read(content);
    expect([brief(file), file.warnings]).toEqual(["a b←a", []]);
  });
});

it("a mistake in a list that was searched for is kept", async () => {
  const phases = [{ ...task("p1", "p0"), subtasks: [{ id: "s" }] }];
  expect(brief(await read({ phases }))).toBe("p1←p0");
  expect(await refusal({ phases: [{ ...task("p1", "p0"), tasks: [a] }] })).toContain("could be any of");
  expect(brief(await read({ waves: [{ tasks: [a, b] }, { tasks: [b] }] }))).toBe("a b←a b←a");
  const { ownerless } = await read({ tasks: bare, dependencies: { c: ["a"], b: [] } });
  expect(ownerless).toEqual([{ id: "c", on: "a", line: 1 }]);
});

it("groups that each count from 1 do not make duplicates", async () => {
  const steps = [task(1), task(2, 1)];
  expect(brief(await read({ phases: [{ steps }, { steps }] }))).toBe("1.1 1.2←1.1 2.1 2.2←2.1");
});

it("a plan without dependencies is read too", async () => {
  expect(brief(await read({ phase_1: { tasks: [{ id: 1 }] }, phase_2: { tasks: [{ id: 2 }] } }))).toBe("1 2");
  expect(brief(await read({ steps: [{ step: 1 }, { step: 2 }] }))).toBe("1 2");
});

it("a plan without a dependency key gets a warning, and says where its ids are", async () => {
  const file = await read({ tasks: [{ ref: "a" }, { ref: "b" }] });
  expect([file.found.ids_under, ...messages(file)]).toEqual([
    "ref",
    expect.stringContaining("no task has a dependency key"),
  ]);
  expect(
    messages(
      await read([
        { id: "a", blockedBy: [] },
        { id: "b", blockedBy: [] },
      ]),
    ),
  ).toEqual([]);
});

it.each([
  [
    "a table about something else",
    { apps: { x: { targets: [a, b] }, y: {} }, dependencies: { x: ["y"], y: ["x"] } },
  ],
  ["edges between other things", { hosts: [{ name: "x" }], items: [a, b], wires: [{ from: "x", to: "x" }] }],
  ["links that no reader follows", [{ id: "a", next: "b" }, { id: "b" }]],
  ["another list's dependencies", { items: [a, b], gates: { final: { requires: ["b"] } } }],
  [
    "dependencies deep inside the tasks",
    { steps: [{ id: "a" }, { id: "b", run: { when: { after: "a" } } }] },
  ],
])("a list that was guessed is refused beside %s, unless it is named", async (_, content) => {
  const [, path] = /holds dependencies that are not read.*those at "(.*?)"/.exec(await refusal(content));
  expect((await read(content, { tasks: path })).nodes).toHaveLength(2);
});

it("two candidates are named, and either can be chosen", async () => {
  const phases = [
    { ...task(1), tasks: [task(1)] },
    { ...task(2, 1), tasks: [task(2, 1), task(3, 2)] },
  ];
  expect(await refusal({ phases })).toContain('any of "phases", "phases[].tasks"');
  expect(brief(await read({ phases }, { tasks: "phases" }))).toBe("1 2←1");
  expect(brief(await read({ phases }, { tasks: "phases[].tasks" }))).toBe("1 2←1 3←2");
  expect(await refusal({ phases }, { tasks: "x" })).toContain(
    'there are lists at "phases", "phases[].tasks"',
  );
  expect(await refusal({ first: [a, b], second: [a, b] })).toContain('any of "first", "second"');
});

it.each([
  [
    { tasks: [a, b], phases: [task(1), task(2, 1)] },
    '"phases[].depends_on" holds dependencies that are not read',
  ],
  [{ tasks: [a, b], milestones: [task("m", "b")] }, '"milestones[].depends_on" holds dependencies'],
  [
    [
      { id: "a", blocks: ["b"], blockedBy: [] },
      { id: "b", blockedBy: [] },
    ],
    '"blocks" and "blockedBy" disagree',
  ],
  [{ nodes: bare, links: [{ source: "a", target: "b" }] }, 'assuming that "target" depends on "source"'],
  [{ tasks: [a, b], flow: [{ from: "b", to: "b" }] }, '"flow" links "b" and "b", but is not read'],
])("a warning says how %j was read", async (content, warning) => {
  const file = await read(content);
  expect([brief(file), messages(file)]).toEqual(["a b←a", [expect.stringContaining(warning)]]);
});

it("a reference is warned of unless its step depends on the target, directly or not", async () => {
  const steps = [
    { ...a, arguments: { x: "$c", price: "$5" } },
    { ...b, arguments: { x: "$b" } },
    { ...task("c", "b"), arguments: { x: "$a", y: "$b" } },
  ];
  expect(messages(await read(steps))).toEqual([
    '"a" refers to "$c" but does not depend on it; add "c" to its "depends_on"',
    '"b" refers to "$b", its own output',
  ]);
});
