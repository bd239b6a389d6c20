import { fromCondaForge, fromDebian, fromNpm } from "./installations.js";
import type { Finding, Installation, Subject } from "./subject.js";

const BUDGET = 120;
/** For one that is quick to start and to answer. */
const SHORT_BUDGET = 45;

function bridged(id: string, installation: Installation, ...findings: Finding[]): Subject {
  const command = ["node", "dist/cli/main.js", "bridge", `evidence/systems/runners/${id}.sh`];
  return { id, command, budget: SHORT_BUDGET, timeout: 20_000, installation, findings };
}

function pythonModule(id: string, installation: Installation, ...findings: Finding[]): Subject {
  return {
    id,
    module: `evidence/systems/runners/${id}_module.py`,
    budget: BUDGET,
    installation,
    findings,
  };
}

const MAKE = fromDebian("make", "make");
const GO_TASK = fromCondaForge("go-task", "3.51.1");

const GO_TASK_FAILED_DEPENDENCY: Finding = {
  title: "go-task with `run: once` runs a task whose dependency has failed",
  requirements: ["graph.failure-stops-dependents", "graph.dependencies-first"],
  kind: "defect",
  explanation:
    "Only the first task to ask for the dependency learns that it failed. This was " +
    "[reported before](https://github.com/go-task/task/pull/2614), and by its changelog 3.53.1 fixes it. " +
    "In 3.51.1 the same goes for a dependency that `--failfast` has stopped.",
  docs: {
    quote: "If either fails, the build command does not run.",
    source: "https://taskfile.dev/docs/guide/dependencies",
  },
  reproduction: "go-task-failed-dependency.sh",
  prints: ["deployed", "published"],
};

export const RUNNERS: Subject[] = [
  {
    id: "langgraph",
    command: ["node", "--import", "tsx", "evidence/systems/runners/langgraph.mts"],
    budget: BUDGET,
    timeout: 30_000,
    installation: fromNpm("@langchain/langgraph", "--omit=dev"),
    note: "Its checkpointer is the one in memory, so `durable` is not claimed. Nor is `joins`: an edge from a list waits for every branch.",
    findings: [
      {
        title: "LangGraph drops nodes under `maxConcurrency: 1`, and reports success",
        requirements: ["graph.runs-every-step", "graph.resume"],
        kind: "defect",
        explanation:
          "The run ends as soon as no node is running, although others still wait for the one slot. This was " +
          "[reported before](https://github.com/langchain-ai/langgraphjs/issues/2656).",
        docs: {
          quote:
            "If a node has multiple out-going edges, all of those destination nodes will be executed in parallel " +
            "as a part of the next superstep.",
          source: "https://langchain-ai.github.io/langgraphjs/concepts/low_level/",
        },
        reproduction: "langgraph-lost-nodes.mjs",
        prints: ["no error, and these ran: first"],
      },
      {
        title: "LangGraph resumes without a node that never ran",
        requirements: ["graph.resume", "graph.attempts"],
        kind: "defect",
        explanation: "A node that still waits for a slot when the run is stopped is saved as a success.",
        docs: {
          quote:
            "LangGraph stores pending checkpoint writes from any other nodes that completed successfully",
          source: "the README of `@langchain/langgraph-checkpoint`",
        },
        reproduction: "langgraph-resume.mjs",
        prints: ["failed", "resumed: { a: 'ran', b: 'ran' }"],
      },
    ],
  },
  {
    ...bridged("go-task", GO_TASK, GO_TASK_FAILED_DEPENDENCY),
    budget: BUDGET,
    note: "Ctrl-C only fails the running commands, so `cancel` is not claimed.",
  },
  {
    ...bridged("go-task-failfast", GO_TASK, GO_TASK_FAILED_DEPENDENCY, {
      title: "go-task with `--failfast` can start a task after a failure",
      requirements: ["graph.fail-fast", "graph.repeats-count-once"],
      kind: "defect",
      explanation:
        "Under `--concurrency`, the failed task frees its slot before the run is stopped, and a waiting task can " +
        "take it. This is a race, seen in 3 of 71 tries on a busy machine.",
      docs: {
        quote: "When running tasks in parallel, stop all tasks if one fails",
        source: "its reference, on `TASK_FAILFAST`",
      },
      reproduction: "go-task-failfast.sh",
      prints: ["started after the failure"],
      rare: true,
    }),
    budget: BUDGET,
  },
  {
    id: "abi-core",
    module: "evidence/systems/runners/abi_core_adapter.py",
    budget: BUDGET,
    installation: { probe: "python3 -c 'import abi_core.common.tool_graph'" },
    note: "Its references have rules of their own, so `refs` is not claimed.",
    findings: [
      {
        title: "ABI-Core runs a step whose dependency has failed",
        requirements: ["graph.failure-stops-dependents"],
        kind: "defect",
        explanation:
          "Any step that succeeds starts the whole next level, even if another on its own level failed.",
        docs: {
          quote: "continue to next node or stop on failure",
          source: "the docstring of `ToolExecutionGraph._should_continue`",
        },
        reproduction: "abi-core-failed-dependency.py",
        prints: ["deployed"],
      },
      {
        title: "ABI-Core runs finished steps again when it resumes",
        requirements: ["graph.resume"],
        kind: "defect",
        explanation: "It keeps the list of finished steps, but starts from the top and never reads it.",
        docs: {
          quote: "Completed nodes are skipped (their outputs remain in state).",
          source: "the docstring of `ToolExecutionGraph.resume`",
        },
        reproduction: "abi-core-resume.py",
        prints: ["charged", "charged"],
      },
    ],
  },
  {
    ...bridged("make", MAKE),
    note: "It can leave a ready target waiting until some other recipe ends. Its manual does not rule that out, so `parallel` and `eager` are not claimed.",
  },
  bridged("make-k", MAKE),
  bridged("ninja", fromDebian("ninja-build", "ninja")),
  {
    ...bridged("turborepo", fromNpm("turbo")),
    budget: BUDGET,
    note: "To save time, a shell script stands in for `npm run`.",
  },
  { ...bridged("wireit", fromNpm("wireit", "--omit=dev")), budget: BUDGET },
  bridged("just", fromCondaForge("just", "1.48.1"), {
    title: "just with `[parallel]` runs a failed recipe again",
    requirements: ["graph.starts-once", "graph.targets"],
    kind: "defect",
    explanation:
      "It remembers only the recipes that succeeded, so each parallel dependent tries a failed one anew.",
    docs: { quote: "a recipe with the same arguments will only run once", source: "its README" },
    reproduction: "just-failed-dependency.sh",
    prints: ["test runs", "test runs"],
  }),
  pythonModule("doit", fromCondaForge("doit", "0.37.0"), {
    title: "doit hangs on some cycles",
    requirements: ["graph.refuses-cycles"],
    kind: "difference",
    explanation:
      "It misses a cycle if one task depends on two tasks of it, and then waits for ever or, without threads, " +
      "crashes. It refuses other cycles, but its docs promise nothing about them.",
    reproduction: "doit-cycle.sh",
    prints: ["no end after 10 s"],
  }),
  {
    ...pythonModule("airflow", fromCondaForge("apache-airflow", "3.1.8", "greenlet", "sqlalchemy<2.1")),
    budget: 300,
    timeout: 60_000,
    note:
      "`dag.test()` runs one task at a time, so `parallel` is not claimed. To save time, the adapter keeps one API " +
      "server for all tasks, and skips the sleep between polls.",
  },
];
