import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import {
  EXTENDED_TODO,
  edited,
  PLANNER,
  POOL_RUNNER,
  SORTER,
  TODO,
  written,
} from "../../../cli/fixtures/modules.js";
import { startPythonDirectly } from "../../../cli/fixtures/python.js";
import { EXECUTE, TOOL_CALL } from "../../profiles/plan/protocol.js";
import { PROTOCOLS } from "../../profiles/registry.js";
import { METHODS } from "../../profiles/tracker/protocol.js";
import { child } from "../../protocol/child.js";
import { meet } from "../../protocol/hello.js";
import { moduleAdapter } from "./command.js";

const TIMEOUT = 60_000;

beforeAll(startPythonDirectly);

/** Starts the bridge on the first of the files, and hands its session to `talk`. */
async function bridged(files, talk, claims = []) {
  const { command } = await moduleAdapter(written(files), claims, TIMEOUT);
  const { session, hello } = await meet(child(command), PROTOCOLS, {
    timeout: TIMEOUT,
    callbacks: [TOOL_CALL],
  });
  return Promise.resolve(talk(session, hello)).finally(() => session.kill());
}

const step = (id, depends_on = [], args = {}) => ({ id, tool: "add", arguments: args, depends_on });

function execute(files, plan = [step("b", ["a"], { n: "$a" }), step("a")]) {
  return bridged(files, (session) => {
    session.listen(TOOL_CALL, (call, reply) => {
      reply({ output: JSON.stringify(call) });
      return true;
    });
    return session.request(EXECUTE, { plan });
  });
}

/** The answer to the last of the calls, on a new list. */
function after(source, calls, claims = []) {
  return bridged(
    { "todo.py": source },
    async (session) => {
      const pending = [["new"], ...calls].map(([name, params = {}]) =>
        session.ask(METHODS[`tracker.${name}`], params),
      );
      return session.reply(pending.at(-1));
    },
    claims,
  );
}

const add = (...depends_on) => ["add", { description: "é\ud800", depends_on }];
const OWN_TOOLS = 'def dispatch(name, args):\n    return "own"\n';
const CALL = 'dispatch(step["tool"], arguments)';

describe("a plan calls the harness's tools", () => {
  it.each([
    ["with no dispatch of its own", { "a.py": PLANNER }],
    [
      "with its own below, which its top level uses",
      { "a.py": `${PLANNER}${OWN_TOOLS}assert dispatch(1, 2) == "own"` },
    ],
    [
      "by its own keywords",
      { "a.py": OWN_TOOLS + edited(PLANNER, { [CALL]: 'dispatch(args=arguments, name=step["tool"])' }) },
    ],
    [
      "through a default value that is a method",
      {
        "a.py": `class Box:\n    def run(self, tool, args): pass\ndispatch = Box().run\n${edited(PLANNER, {
          "def run_step(step, results)": "def run_step(step, results, call=dispatch)",
          [CALL]: 'call(step["tool"], arguments)',
        })}`,
      },
    ],
    [
      "through a parameter",
      {
        "a.py": edited(PLANNER, {
          "execute_plan(plan)": "execute_plan(plan, dispatch)",
          "], results)": "], results, dispatch)",
          "(step, results)": "(step, results, dispatch)",
        }),
      },
    ],
    [
      "through a sibling that it imports late",
      {
        "a.py": edited(PLANNER, {
          [`output = ${CALL}`]: `from plan import dispatch as go; output = go(step["tool"], arguments)`,
        }),
        "plan.py": OWN_TOOLS,
      },
    ],
    [
      "through a global that a function binds",
      {
        "a.py": `def use(tools):\n    global dispatch\n    dispatch = tools\nuse(lambda *args: "own")\n${PLANNER}`,
      },
    ],
    [
      "through a dispatch of another kind, which calls a sibling's",
      {
        "a.py": `from queue import dispatch as call\ndef dispatch(pair): return call(*pair)\n${edited(PLANNER, { [CALL]: 'dispatch((step["tool"], arguments))' })}`,
        "queue.py": OWN_TOOLS,
      },
    ],
    [
      "through a method of the same name",
      {
        "a.py": `class Tools:\n    def dispatch(self, tool, arguments): return dispatch(tool, arguments)\n${edited(PLANNER, { [CALL]: `Tools().${CALL}` })}`,
      },
    ],
    [
      "from a package",
      {
        "p/a.py": "from .b import execute_plan",
        "p/b.py": `from p.c import *\n${PLANNER}`,
        "p/c.py": OWN_TOOLS,
        "p/__init__.py": "",
      },
    ],
    [
      "while it prints and reads",
      {
        "json.py": `import os, sys\nos.system("echo child; cat")\nsys.stdin.read()\n${edited(PLANNER, {
          "    results = {}":
            '    results = {}; print("\\ud800", end=""); sys.stdout.buffer.write(b"{"); sys.stdin.read()',
        })}`,
      },
    ],
    [
      "without running its main block",
      { "a.py": `${PLANNER}if __name__ == "__main__":\n    raise SystemExit(1)` },
    ],
    ["after a clean exit at its end", { "a.py": `${PLANNER}import sys\nsys.exit(0)` }],
    [
      "after a script at its end has found no input",
      { "a.py": `${PLANNER}print(execute_plan(json.loads(input())))` },
    ],
    ["when it is saved with a BOM and CRLF", { "a.v2.py": `\ufeff${PLANNER.replaceAll("\n", "\r\n")}` }],
  ])("%s", async (_, files) => {
    const first = { tool: "add", arguments: {} };
    expect(await execute(files)).toEqual({
      order: ["a", "b"],
      results: {
        a: { status: "ok", output: JSON.stringify(first) },
        b: { status: "ok", output: JSON.stringify({ tool: "add", arguments: { n: first } }) },
      },
    });
  });
});

describe("what execute_plan raises", () => {
  const raising = (error) => execute({ "a.py": `import json, sys\ndef execute_plan(plan):\n    ${error}` });

  it("is a refusal if it is a ValueError", async () => {
    expect(await raising("raise ValueError('cycle')")).toMatchObject({ refused: true });
  });

  it.each([
    ["{}['x']", "KeyError"],
    ["json.loads('x')", "JSONDecodeError"],
    ["sys.exit(0)", "SystemExit"],
    ["pass", "execute_plan returned None"],
  ])("is a crash if it comes from %s", async (code, message) => {
    await expect(raising(code)).rejects.toThrow(message);
  });
});

it("a crash shows the module's own lines, and none of the bridge's", async () => {
  const { stderr } = await execute({ "a.py": "def execute_plan(plan):\n    plan.absent" }).catch(
    (error) => error,
  );
  expect(stderr.match(/[\w.]+", line \d+/g)).toEqual(['a.py", line 2']);
});

it("tool calls from several threads reach the harness together", async () => {
  const source = `from concurrent.futures import ThreadPoolExecutor
def execute_plan(plan):
    return {"order": list(ThreadPoolExecutor(2).map(dispatch, "ab", [{}, {}])), "results": {}}`;
  const result = await bridged({ "a.py": source }, (session) => {
    const held = [];
    session.listen(TOOL_CALL, ({ tool }, reply) => {
      if (held.unshift(() => reply({ output: tool })) === 2) for (const release of held) release();
      return true;
    });
    return session.request(EXECUTE, { plan: [] });
  });
  expect(result.order).toEqual(["a", "b"]);
});

describe("a TodoList is read", () => {
  const ENUM = 'TaskStatus = IntEnum("TaskStatus", NAMES)\nLADDER = list(TaskStatus)';
  const statuses = (code) => edited(TODO, { [ENUM]: code, "status: TaskStatus": "status: object" });

  it.each([
    ["with dataclasses and an IntEnum", TODO],
    ["with dicts", edited(TODO, { "= Task(": "= dict(", "vars(task)": "task", task_id: "id" })],
    [
      "with an enum of another name",
      statuses('import enum\nLADDER = list(State := enum.Enum("State", {n: n.lower() for n in NAMES}))'),
    ],
    [
      "with constants",
      statuses("BLOCKED, READY_TO_EXECUTE, IN_PROGRESS, SUCCEEDED, FAILED = LADDER = range(5)"),
    ],
    ["with strings", statuses("LADDER = NAMES")],
    ["with numbers", statuses("LADDER = [1, 2, 3, 4, 5]")],
  ])("%s", async (_, source) => {
    const { tasks } = await after(source, [
      add(),
      add(1),
      add(9),
      add(),
      ["change", { id: 1, status: "FAILED" }],
      ["list"],
    ]);
    expect(tasks).toEqual([
      { id: 1, description: "é\ud800", status: "FAILED", depends_on: [] },
      { id: 2, description: "é\ud800", status: "FAILED", depends_on: [1] },
      { id: 3, description: "é\ud800", status: "READY_TO_EXECUTE", depends_on: [] },
    ]);
  });
});

describe("a TodoList's fault is passed on", () => {
  it("when a refused add leaves its task behind", async () => {
    const source = edited(TODO, { 'fields(self.tasks[id])["task_id"] for': "id for" });
    expect((await after(source, [add(9), ["list"]])).tasks).toMatchObject([{ id: 1 }]);
  });

  it("when lists share their tasks", async () => {
    const source = edited(TODO, { "def __init__(self):\n        self.tasks": "tasks" });
    expect((await after(source, [add(), ["new"], ["list"]])).tasks).toMatchObject([{ id: 1 }]);
  });

  it("when add_task needs the list that a caller may leave out", async () => {
    await expect(after(edited(TODO, { " or [])": ")" }), [add()])).rejects.toThrow("TypeError");
  });

  it("when get_task raises for an unknown id, and only by tracker.get", async () => {
    const source = edited(TODO, { "tasks.get(task_id)": "tasks[task_id]" });
    expect((await after(source, [add(), ["list"]])).tasks).toHaveLength(1);
    await expect(after(source, [["get", { id: 1 }]])).rejects.toThrow("KeyError");
  });
});

describe("claims", () => {
  const claimsOf = (source, changes) => bridged({ "a.py": source }, (_, hello) => hello.profiles, changes);

  it("follow the interfaces and methods that exist", async () => {
    expect(await claimsOf(TODO + PLANNER)).toEqual({ plan: [], tracker: ["render"] });
    expect(await claimsOf(edited(TODO, { render_for_llm: "show" }))).toEqual({ tracker: [] });
  });

  it("are added and removed", async () => {
    expect(await claimsOf(TODO + PLANNER, ["scale", "-render", "tracker:strict", "-plan"])).toEqual({
      tracker: ["scale", "strict"],
    });
  });

  it("need both the method and the parameter of queue", async () => {
    const source = edited(EXTENDED_TODO, { priority: "rank" });
    expect(await claimsOf(source)).toEqual({ tracker: ["retry", "causes", "edges", "subtasks"] });
  });

  it.each([
    ["retry", "--claim retry needs the method TodoList.retry_task"],
    ["forced,strict", "both forced and strict"],
    ["eager", "tracker has forced, strict"],
    ["-tracker", "leaves no profile"],
  ])("%s is refused", async (changes, message) => {
    await expect(claimsOf(TODO, changes.split(","))).rejects.toThrow(message);
  });
});

it.each([
  ["a.mjs", `export default ${SORTER}`],
  ["a.mjs", `export const mine = ${SORTER}; export const graph = { run() {} };`],
  ["a.cjs", `require("fs").readFileSync(0); require("fs").writeSync(1, "x"); module.exports = ${SORTER}`],
  ["a.js", `Object.assign(exports, { mine: ${SORTER} }); setInterval(() => {}, 1000);`],
])("a JavaScript module's Implementation is found in %s, number %#", async (name, source) => {
  expect(await bridged({ [name]: source }, (_, hello) => hello, ["-stable", "scale"])).toMatchObject({
    name: "sorter",
    profiles: { order: ["scale"] },
  });
});

it.each([
  ["a.py", "x = 1", /defines nothing to check.*run_graph.*execute_plan\(plan\).*TodoList, with add_task/s],
  ["a.py", "class TodoList:\n    def get_task(self): pass", /TodoList without add_task, change_task_status/],
  ["a.py", `${PLANNER}def dispatch(call): pass`, /dispatch\(call\), which cannot be replaced/],
  [
    "a.py",
    `class Tools:\n    def dispatch(self, tool, arguments): return TOOLS[tool]\n${edited(PLANNER, { [CALL]: `Tools().${CALL}` })}`,
    /through the dispatch at .*a\.py:2, which cannot be replaced/,
  ],
  ["a.py", edited(TODO, { dependency_ids: "needs" }), /cannot be read: expected a task with dependency_ids/],
  ["a.py", "def execute_plan(plan, tools): pass", /cannot be called with a plan alone/],
  ["a.py", "\ndef execute_plan(plan:", /a\.py", line 2.*SyntaxError/s],
  ["a.py", `${PLANNER}import absent`, /line \d+, in <module>\n +import absent\nModuleNotFoundError/],
  ["a.py", `${PLANNER}raise SystemExit(3)`, /SystemExit: 3\n.*__main__/],
  ["a.py", `${PLANNER}raise SystemExit\ndef needed(): pass`, /SystemExit\n.*__main__/],
  ["a.py", "import os; print('bye'); os._exit(4)", /an exit with code 4\n.*\n.*bye/],
  ["a.mjs", "export const x = 1;", /exports no Implementation\n.*tracker: \{capabilities, create\(\)\}/],
  ["a.mjs", "export default { graph: { run() {} } };", /without the list graph.capabilities/],
  ["a.mjs", `export const a = ${SORTER}, b = ${SORTER};`, /several implementations \(a, b\)/],
  ["a.mjs", "\nexport const = 1;", /a\.mjs:2.*SyntaxError/s],
  ["a.py", "def runGraph(run, run_step): pass", /did you mean run_graph\?/],
  ["a.py", "def run_graph(run): pass", /cannot be called as run_graph\(run, run_step\)/],
  ["a.py", `${POOL_RUNNER}CAPABILITIES = "eager"`, /not a list of names/],
  ["a.py", `${POOL_RUNNER}CAPABILITIES = ["egaer"]`, /in CAPABILITIES, "egaer" is no capability/],
  ["a.py", `${POOL_RUNNER}CAPABILITIES = ["cancel"]`, /needs the function cancel_graph/],
  ["a.rb", "", /takes a Python file/],
])("a file that does not fit is refused with the cause: %s, number %#", async (name, source, cause) => {
  await expect(moduleAdapter(written({ [name]: source }), [], TIMEOUT)).rejects.toThrow(cause);
});

it.each([
  [
    "a.py",
    PLANNER + edited(TODO, { TodoList: "ToDoList" }),
    "has ToDoList, which dagcheck does not use; did you mean TodoList?",
  ],
  ["a.py", edited(TODO, { render_for_llm: "render_for_LLM" }), "render_for_LLM in TodoList"],
  ["a.py", edited(EXTENDED_TODO, { parent_id: "parent" }), "parent in TodoList.add_task"],
  ["a.py", `${PLANNER}capabilites = ["scale"]`, "did you mean CAPABILITIES?"],
  ["a.py", `${PLANNER}LIMITS = {"worker": 2}`, "the limit worker, which is ignored"],
  ["a.py", `${POOL_RUNNER}def cancelGraph(run): pass`, "did you mean cancel_graph?"],
  ["a.mjs", `export default { ...${SORTER}, grpah: {} }`, "did you mean graph?"],
  ["a.mjs", `export default ${SORTER}; export const limits = {}`, "limits outside its Implementation"],
])("a near miss gets a note: %s, number %#", async (name, source, note) => {
  const { notes } = await moduleAdapter(written({ [name]: source }), [], TIMEOUT);
  expect(notes).toContainEqual(expect.stringContaining(note));
});

it("a name that means something else gets no note", async () => {
  const source = `${edited(TODO, { "    def get_task": "    def has_dependency(self): pass\n    def get_task" })}Card = 1`;
  expect((await moduleAdapter(written({ "a.py": source }), [], TIMEOUT)).notes).toEqual([]);
});

it("a file that never finishes loading is refused", async () => {
  const file = written({ "a.py": "import time; time.sleep(600)" });
  await expect(moduleAdapter(file, [], 200)).rejects.toThrow("still loading after 200 ms");
});

it("nothing is written beside the module", async () => {
  const file = written({ "a.py": "from b import *", "b.py": PLANNER });
  await moduleAdapter(file, [], TIMEOUT);
  expect(readdirSync(dirname(file))).toEqual(["a.py", "b.py"]);
});
