import { describe, expect, it } from "vitest";
import { begin, due, inputsOf, next, okOf, outstanding, permitted, resume, ruleAgainst } from "./graph.js";
import { executeGraph } from "./graph-executor.js";

const REPLIES = { ok: { output: 1 }, error: { error: "failed" }, skip: { skipped: true } };

/** The state after events such as `start a, error a, cancel`, or `resume ab` with `a` and `b` changed. Steps are given as `{ b: "a" }`, or with options. */
function after(events, steps, { claims = ["eager"], ...run } = {}) {
  const listed = Object.entries(steps).map(([id, given]) => {
    const { on = "", ...options } = typeof given === "string" ? { on: given } : given;
    return { id, depends_on: [...on], ...options };
  });
  return (events.match(/[^, ][^,]*/g) ?? []).reduce(
    (state, words) => {
      const [type, id] = words.split(" ");
      if (type === "resume") return resume(state, [...(id ?? "")]);
      return next(state, type in REPLIES ? { type: "reply", id, reply: REPLIES[type] } : { type, id });
    },
    begin({ steps: listed, input: {}, ...run }, claims),
  );
}

const BESIDE_A_CHAIN = { a: "", b: "", c: "b" };

describe("due starts", () => {
  it.each([
    [["eager"], ["c"]],
    [["parallel"], []],
    [[], []],
  ])("with %j and a lower level in flight, they are %j", (claims, expected) => {
    const state = after("start a, start b, ok b", BESIDE_A_CHAIN, { claims });
    expect([due(state), permitted(state)]).toEqual([expected, ["c"]]);
  });

  it("stop at `workers`, which forbids nothing", () => {
    const state = after("start a, start b", { a: "", b: "", c: "" });
    expect([due(state, 2), due(state, 3), permitted(state)]).toEqual([[], ["c"], ["c"]]);
  });

  it("leave a step its slot between attempts, though another may take it", () => {
    const state = after("start a, error a", { a: { attempts: 2 }, b: "" }, { concurrency: 1 });
    expect([due(state), permitted(state)]).toEqual([["a"], ["a", "b"]]);
  });

  it("include an always step only once nothing above it is left, though it may start sooner", () => {
    const steps = { a: "", b: "", c: "ab", d: { on: "c", always: true } };
    const state = after("start a, start b, error a", steps, { claims: ["eager", "continue"] });
    expect([due(state), permitted(state)]).toEqual([[], ["d"]]);
    expect(due(next(state, { type: "reply", id: "b", reply: REPLIES.ok }))).toEqual(["d"]);
  });
});

describe("fail-fast", () => {
  const claims = ["fail-fast"];

  it.each([
    ["the slot that the error frees", "start a, error a", { claims, concurrency: 1 }, "b", "stopped"],
    ["a slot that was free", "start a, error a", { claims, concurrency: 2 }, "b", undefined],
    ["a later reply", "start a, start b, error a, ok b", { claims }, "c", "stopped"],
    ["an earlier reply", "start a, start b, ok b, error a", { claims }, "c", undefined],
  ])("judges a start through %s", (_, events, run, id, rule) =>
    expect(ruleAgainst(after(events, BESIDE_A_CHAIN, run), id)).toBe(rule),
  );

  it.each([{ attempts: 2 }, { allow_failure: true }])("is not set off by an error of a step with %j", (a) =>
    expect(
      permitted(after("start a, start b, error a, ok b", { ...BESIDE_A_CHAIN, a }, { claims })),
    ).toContain("c"),
  );
});

it("after a cancel nothing is due or awaited, and ok is false only if a step cannot have started", () => {
  const state = after("start b, cancel, ok b", BESIDE_A_CHAIN);
  expect([due(state), outstanding(state), permitted(state), okOf(state)]).toEqual([[], [], ["a"], false]);
  expect(okOf(after("start a, cancel", { a: "" }))).toBeUndefined();
});

it("after the result a start is forbidden only by its dependencies, or by having ended", () => {
  const state = after("start a, error a, result", BESIDE_A_CHAIN, { claims: ["fail-fast"], concurrency: 1 });
  expect([..."abcx"].map((id) => ruleAgainst(state, id))).toEqual([
    "once",
    undefined,
    "dependencies",
    undefined,
  ]);
});

describe("a resumed run", () => {
  const first = "start a, start b, ok b, error a";

  it.each([
    ["a dependent started", `${first}, start c, result`, [], ["a", "c"]],
    ["no dependent started", `${first}, result`, [], ["a", "b", "c"]],
    ["the dependent started after the result", `${first}, result, start c`, [], ["a", "b", "c"]],
    ["the run continued to its result", `${first}, start c, ok c, result`, ["continue"], ["a"]],
    ["the run was killed", `${first}, start c, ok c`, ["continue"], ["a", "c"]],
  ])("keeps an output or not, where %s", (_, events, claims, expected) =>
    expect(permitted(after(`${events}, resume`, BESIDE_A_CHAIN, { claims }))).toEqual(expected),
  );

  it("lets a step that is not kept start before its dependents, which then wait for it, but not after", () => {
    expect(permitted(after(`${first}, result, resume, start b`, BESIDE_A_CHAIN))).toEqual(["a"]);
    expect(permitted(after(`${first}, result, resume, start c`, BESIDE_A_CHAIN))).toEqual(["a"]);
  });

  it("owes every attempt after a result, and only the first after a kill", () => {
    const again = (end) => after(`start a, ${end} resume, start a, error a`, { a: { attempts: 2 } });
    expect([due(again("cancel, result,")), due(again("")), permitted(again(""))]).toEqual([["a"], [], ["a"]]);
  });
});

const fates = ({ steps }) =>
  Object.fromEntries(
    steps.map(({ step, status, passedOver }) => [step.id, passedOver ? "passed over" : status]),
  );

describe("a join", () => {
  const IF_ELSE = { a: "", b: "", j: { on: "ab", join: true }, k: "j" };
  const claims = ["eager", "continue"];

  it.each([
    ["skip a", "waiting", []],
    ["ok a", "waiting", []],
    ["skip a, ok b", "waiting", ["j"]],
    ["ok a, skip b", "waiting", ["j"]],
    ["ok a, ok b", "waiting", ["j"]],
    ["skip a, skip b", "passed over", []],
    ["ok a, error b", "skipped", []],
    ["skip a, error b", "skipped", []],
  ])("after %s is %s, and %j may start", (replies, fate, starts) => {
    const state = after(`start a, start b, ${replies}`, IF_ELSE, { claims });
    expect([fates(state).j, fates(state).k, permitted(state), due(state)]).toEqual([
      fate,
      fate,
      starts,
      starts,
    ]);
  });

  it("runs once, and the skip does not go through it", () => {
    const state = after("start a, start b, skip a, ok b, start j, ok j", IF_ELSE);
    expect([ruleAgainst(state, "j"), due(state), okOf(state)]).toEqual(["once", ["k"], true]);
  });

  it("takes an allowed failure for an output", () => {
    const steps = { ...IF_ELSE, b: { allow_failure: true } };
    expect(due(after("start a, start b, skip a, error b", steps))).toEqual(["j"]);
  });

  it("may start once a branch is passed over, and must only once nothing above it is left", () => {
    const steps = { a: "", b: "", r: "", p: "ar", j: { on: "pb", join: true } };
    const events = "start a, start b, start r, skip a, ok b";
    const state = after(events, steps);
    expect([fates(state).p, permitted(state), due(state)]).toEqual(["passed over", ["j"], []]);
    expect(due(after(`${events}, ok r`, steps))).toEqual(["j"]);
  });

  it("that is passed over is a branch not taken for the next join", () => {
    const steps = { a: "", b: "", j: { on: "a", join: true }, k: { on: "jb", join: true } };
    expect(due(after("start a, start b, skip a, ok b", steps))).toEqual(["k"]);
  });

  it.each([
    ["skip a", []],
    ["skip a, skip b", ["k"]],
    ["error a", ["k"]],
  ])("lets an always step below it start only when it can no longer run: after %s, %j", (replies, starts) => {
    const steps = { ...IF_ELSE, k: { on: "j", always: true } };
    expect(permitted(after(`start a, start b, ${replies}`, steps, { claims }))).toEqual(starts);
  });

  it("could have started before a cancel if its other branch had been passed over by then", () => {
    const steps = { ...IF_ELSE, x: "" };
    const allowed = (replies) => permitted(after(`start a, start b, start x, ok b, ${replies}`, steps));
    expect([allowed("skip a, cancel"), allowed("cancel, skip a")]).toEqual([["j"], []]);
  });
});

describe("an empty step", () => {
  const THROUGH = { a: "", b: { on: "a", empty: true }, c: { on: "b", empty: true }, d: "c" };

  it.each([
    ["start a", "waiting", "waiting", []],
    ["start a, ok a", "ok", "waiting", ["d"]],
    ["start a, error a", "skipped", "skipped", []],
    ["start a, skip a", "passed over", "passed over", []],
  ])("never starts, and after %s is %s", (events, empty, dependent, starts) => {
    const state = after(events, THROUGH, { claims: ["eager", "continue"] });
    expect(fates(state)).toMatchObject({ b: empty, c: empty, d: dependent });
    expect([ruleAgainst(state, "b"), permitted(state), due(state)]).toEqual(["empty", starts, starts]);
  });

  it("with no dependency frees its dependents at once", () =>
    expect(due(after("", { a: { empty: true }, b: "a" }))).toEqual(["b"]));

  it("passes on an allowed failure as an output", () =>
    expect(due(after("start a, error a", { ...THROUGH, a: { allow_failure: true } }))).toEqual(["d"]));

  it("brings its dependencies into a run with targets", () =>
    expect(permitted(after("", { ...THROUGH, x: "" }, { targets: ["d"] }))).toEqual(["a"]));

  it("leaves nothing due under parallel", () =>
    expect(due(after("", THROUGH, { claims: ["parallel"] }))).toEqual([]));

  it("has replied, for a cancel, once its dependencies have", () => {
    const allowed = (events) => permitted(after(`start a, start x, ${events}`, { ...THROUGH, x: "" }));
    expect([allowed("ok a, cancel"), allowed("cancel, ok a")]).toEqual([["d"], []]);
  });
});

it.each([
  ["is empty", "start a, cancel", { a: "", b: { on: "a", empty: true } }, undefined],
  ["is passed over", "start a, cancel, skip a", { a: "", b: "a" }, undefined],
  [
    "has an earlier output",
    "start a, ok a, start b, ok b, result, resume b, start b, cancel",
    { a: "", b: "a" },
    undefined,
  ],
  [
    "has lost its output",
    "start a, ok a, start b, ok b, result, resume a, start a, cancel",
    { a: "", b: "a" },
    false,
  ],
])(
  "after a cancel, ok is false for a step that did not start only if it had work left: one that %s",
  (_, events, steps, ok) => expect(okOf(after(events, steps))).toBe(ok),
);

describe("a rerun", () => {
  const STEPS = { x: "", a: "", b: "a", c: "bx" };
  const SUCCESS = `${[..."xabc"].map((id) => `start ${id}, ok ${id}`).join(", ")}, result`;
  const left = (events) => {
    const state = after(`${SUCCESS}, ${events}`, STEPS);
    return [
      outstanding(state)
        .map(({ step }) => step.id)
        .join(""),
      permitted(state).join(""),
    ];
  };

  it.each([
    ["resume", "", ""],
    ["resume c", "c", "c"],
    ["resume b", "bc", "b"],
    ["resume a", "abc", "a"],
    ["resume xb", "xbc", "xb"],
  ])("after a success and %s has %j to run, and may start %j", (events, ...expected) =>
    expect(left(events)).toEqual(expected),
  );

  it.each([
    ["fails at it", "resume a, start a, error a, result", "abc", "a"],
    ["fails before it", "resume xa, start x, error x, result", "xabc", "xa"],
    ["is killed before it", "resume xa, start x", "xabc", "xa"],
    ["succeeds", "resume b, start b, ok b, start c, ok c, result", "", ""],
  ])("leaves a change for the next run only if it has not run it: one that %s", (_, events, ...expected) =>
    expect(left(`${events}, resume`)).toEqual(expected),
  );
});

it("a template has each output in it as it was given, beside the input_map", () => {
  const text = ["use ", { output: "a" }, " and ", { output: "b" }, { output: "b" }];
  const c = { on: "ab", input_map: { whole: "$b" }, templates: { text } };
  const state = Object.entries({ a: " costs $15, $b {b} $& ", b: '"\\1"' }).reduce(
    (before, [id, output]) => next(before, { type: "reply", id, reply: { output } }),
    after("start a, start b", { a: "", b: "", c }),
  );
  expect(inputsOf(state, c)).toEqual({
    inputs: { whole: '"\\1"', text: 'use  costs $15, $b {b} $&  and "\\1""\\1"' },
  });
});

it("the minimal runner refuses a cycle, and passes an output on", async () => {
  const steps = [
    { id: "b", depends_on: ["a"], input_map: { n: "$a.0" } },
    { id: "a", depends_on: [] },
  ];
  const runStep = (id, { n }) => ({ output: id === "a" ? [20] : n + 1 });
  expect(await executeGraph({ steps }, runStep)).toEqual({
    ok: true,
    results: { a: { status: "ok", output: [20] }, b: { status: "ok", output: 21 } },
  });
  expect(await executeGraph({ steps: [{ id: "a", depends_on: ["a"] }] }, runStep)).toEqual({
    refused: true,
    reason: "cycle",
  });
});
