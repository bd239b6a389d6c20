import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { checked, idsWith } from "../../cli/fixtures/checked.js";
import { ROOT, run } from "../../cli/fixtures/dagcheck.js";
import { ASYNC_RUNNER, edited, PLANNER, POOL_RUNNER, STORED, written } from "../../cli/fixtures/modules.js";
import { startPythonDirectly } from "../../cli/fixtures/python.js";

beforeAll(startPythonDirectly);

const STARTER = readFileSync(join(ROOT, "examples/starters/adapter.py"), "utf8");

function check(source, ids) {
  return checked([
    "--module",
    written({ "mine.py": source }),
    "--only",
    ids.join(),
    "--runs",
    "1",
    "--seed",
    "1",
  ]);
}

async function passes(source, ids) {
  const { code, report, stdout } = await check(source, ids);
  expect([code, idsWith("passed", report)], stdout).toEqual([0, expect.arrayContaining(ids)]);
  return report;
}

describe("run_step works", () => {
  const POOL = 'ProcessPoolExecutor(3, multiprocessing.get_context("spawn"))';

  it.each(["fork", "spawn", "forkserver"])("in a pool of processes that start by %s", async (method) => {
    const report = await passes(edited(POOL_RUNNER, { spawn: method }), ["graph.eager"]);
    expect(report.limits).toEqual({ workers: 3 });
  });

  it("in a pool of threads, whose runner is cancelled from another", async () => {
    const source = edited(POOL_RUNNER, {
      [POOL]: "ThreadPoolExecutor(3)",
      "ProcessPoolExecutor,": "ThreadPoolExecutor,",
      "return run_step(id, {})": 'return {"error": "cancelled"} if cancelled else run_step(id, {})',
      "    running, ok": "    cancelled.clear()\n    running, ok",
    });
    await passes(`${source}cancelled = []\ncancel_graph = cancelled.append`, ["graph.eager", "graph.cancel"]);
  });

  it("pickled, in a new interpreter with an empty environment", async () => {
    const source = `${STARTER}
LIMITS = {"nodes": 4}
import pickle, subprocess, sys
CHILD = "import pickle, sys; run, *args = pickle.load(sys.stdin.buffer); pickle.dump(run(*args), sys.stdout.buffer)"
in_turn = run_graph
def run_graph(run, run_step):
    def in_child(*args):
        words = [sys.executable, "-IB", "-c", CHILD]
        return pickle.loads(subprocess.check_output(words, input=pickle.dumps([run_step, *args]), env={}))
    return in_turn(run, in_child)`;
    await passes(source, ["graph.no-map-no-inputs"]);
  });

  it("awaited, in a runner that has nearly every capability", async () => {
    const names = `eager continue limit attempts allow-failure always skips targets cancel resume
      joins empty-steps rerun templates`.split(/\s+/);
    await passes(
      ASYNC_RUNNER,
      names.map((name) => `graph.${name}`),
    );
  });

  it.each([
    ["on a thread of an async runner", { "await run_step(": "await asyncio.to_thread(run_step, " }],
    ["unawaited on the event loop", { "await run_step(": "run_step(", '"eager", ': "" }],
    [
      "in asyncio.gather",
      {
        'reply = await run_step(step["id"], inputs)':
          '[reply] = await asyncio.gather(run_step(step["id"], inputs))',
      },
    ],
  ])("%s", (_, changes) => passes(edited(ASYNC_RUNNER, changes), ["graph.attempts"]));
});

it("a fault in a pool of processes is found", async () => {
  const source = edited(POOL_RUNNER, { "ok = False": "ok = False; sorter.done(id)" });
  const { report } = await check(source, ["graph.failure-stops-dependents"]);
  expect(idsWith("failed", report)).toEqual(["graph.failure-stops-dependents"]);
});

it("a ValueError in run_graph is a crash, and shows the line in the worker", async () => {
  const source = edited(POOL_RUNNER, { 'print("working on", id)': 'int("x")' });
  const { code, stdout } = await check(source, ["graph"]);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/in work\n.*int\("x"\)/)]);
});

it("execute_plan and its dispatch may be async", async () => {
  const source = edited(PLANNER, {
    "def run_step": "async def run_step",
    "def execute_plan": "async def execute_plan",
    "= dispatch(": "= await dispatch(",
    "= run_step(": "= await run_step(",
  });
  await passes(`async def dispatch(tool, arguments): pass\n${source}`, ["plan.outputs-parsed"]);
});

it("an async TodoList and Board are stored, killed and shared", () =>
  passes(STARTER + STORED, [
    "board.link",
    "board.survives-kill",
    "board.shared-sees-all",
    "tracker.survives-kill",
    "tracker.shared-sees-all",
  ]));

it("fields and limits are passed on unread, and so are a board's parent and null", async () => {
  const file = written({
    "echo.py": `LIMITS = {"avoid": ["novel"]}
def run_graph(run, run_step): return run
class Board:
    def add(self, title, depends_on, **more): return [depends_on, more]
    def link(self, id, on): return {"refused": on is None}
    set = ready = None`,
  });
  const graph = { run: 1, changed: ["a"], steps: [{ id: "a", join: true, templates: { t: ["x"] } }] };
  const input = [
    ["hello", {}],
    ["graph.run", graph],
    ["board.new", {}],
    ["board.add", { title: "t1", depends_on: [null] }],
    ["board.add", { title: "t2", depends_on: [], parent: 0 }],
    ["board.link", { id: 0, on: null }],
  ].map(([method, params], id) => `${JSON.stringify({ id, method, params })}\n`);
  const hello = JSON.stringify({ profiles: { graph: [], board: [] } });
  const { stdout } = await run("python3", ["-B", "python/client", file, hello], { input: input.join("") });
  expect(stdout.match(/.+/g).map((line) => JSON.parse(line).result)).toEqual([
    expect.objectContaining({ limits: { avoid: ["novel"] } }),
    graph,
    {},
    { id: [[null], {}] },
    { id: [[], { parent: 0 }] },
    { refused: true },
  ]);
});
