"""The graph profile on ToolExecutionGraph, from the installed ABI-Core (the package abi-core-ai)."""

import os
from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import TypedDict

# Some of these would send traces to LangSmith, or logs to a store.
for variable in [name for name in os.environ if name.startswith(("LANGSMITH_", "LANGCHAIN_", "LOG_TO_"))]:
    del os.environ[variable]

from abi_core.common.tool_graph import GraphStatus, ToolExecutionGraph, ToolGraphNode  # noqa: E402

NAME = "ABI-Core"
VERSION = version("abi-core-ai")
# Not "refs": its references have rules of their own, which take -1 for an index and null for no output.
CAPABILITIES = ["validates", "parallel", "attempts", "resume"]
# It refuses an empty graph, takes an output with the key "error" for a failure, and has LangGraph's names.
LIMITS = {"avoid": ["empty", "error-keys", "odd-ids"]}
REASONS = {"Duplicate node id": "duplicate", "depends on unknown node": "unknown", "Cycle detected": "cycle"}

Json = dict[str, object]
RunStep = Callable[[str, Json], Awaitable[Json]]


class Step(TypedDict, total=False):
    id: str
    depends_on: list[str]
    attempts: int


class Run(TypedDict, total=False):
    steps: list[Step]
    input: Json
    resumes: int


graph = ToolExecutionGraph()
# A resumed graph keeps its nodes, which must then start their steps in the new run.
latest_run_step: RunStep


def node_of(step: Step) -> ToolGraphNode:
    async def work(**inputs: object) -> object:
        reply = await latest_run_step(step["id"], inputs)
        if "error" in reply:
            raise RuntimeError(reply["error"])
        return reply["output"]

    # Despite its name, max_retries counts the first attempt too.
    return ToolGraphNode(
        id=step["id"], fn=work, depends_on=step["depends_on"], max_retries=step.get("attempts", 1), retry_delay=0
    )


async def run_graph(run: Run, run_step: RunStep) -> Json:
    global graph, latest_run_step
    latest_run_step = run_step
    if "resumes" in run:
        await graph.resume()
    else:
        graph = ToolExecutionGraph()
        try:
            for step in run["steps"]:
                graph.add_node(node_of(step))
            graph.compile()
        except ValueError as error:
            return refusal(error)
        await graph.execute(run["input"])
    return {"ok": graph.status == GraphStatus.COMPLETED}


def refusal(error: ValueError) -> Json:
    for words, reason in REASONS.items():
        if words in str(error):
            return {"refused": True, "reason": reason}
    raise error
