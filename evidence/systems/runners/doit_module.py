"""doit: a task for each step, run by DoitMain on threads. Check it with --module."""

import io
import json
import os
import tempfile
from collections.abc import Callable
from contextlib import redirect_stderr
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from doit.cmd_base import ModuleTaskLoader
from doit.doit_cmd import DoitMain

Json = dict[str, Any]
RunStep = Callable[[str, Json], Json]

NAME, VERSION = "doit", version("doit")
CAPABILITIES = ["validates", "eager", "continue", "limit", "targets", "resume", "rerun", "empty-steps"]
THREADS = 8
# It refuses a cycle only when it gets there.
LIMITS = {"workers": THREADS, "avoid": ["odd-ids", "partial-cycles"]}

SUCCEEDED, NOT_RUN = 0, 3
REFUSALS = ("Cyclic/recursive dependencies", "does not exist", "duplicated definition")

scratch = tempfile.TemporaryDirectory(prefix="dagcheck-doit-")
os.environ["HOME"] = scratch.name
folder = Path(scratch.name)


def perform(id: str, run_step: RunStep) -> bool:
    reply = run_step(id, {})
    if "error" in reply:
        return False
    (folder / f"{id}.out").write_text(json.dumps(reply["output"]))
    return True


def task_for(step: Json, empty: set[str], run_step: RunStep) -> Json:
    id, dependencies = step["id"], step["depends_on"]
    task = {"basename": id, "task_dep": dependencies, "actions": None}
    if id in empty:
        return task
    # A task_dep only orders tasks. A change spreads through file_dep.
    files = [f"{id}.in", *(f"{other}.out" for other in dependencies if other not in empty)]
    return {
        **task,
        "actions": [partial(perform, id, run_step)],
        "file_dep": [folder / file for file in files],
        "targets": [folder / f"{id}.out"],
        # Capturing swaps sys.stdout, which threads share.
        "io": {"capture": False},
    }


def run_graph(run: Json, run_step: RunStep) -> Json:
    steps = run["steps"]
    if "resumes" not in run:
        for file in folder.iterdir():
            file.unlink()
        for step in steps:
            (folder / f"{step['id']}.in").touch()
    for id in run.get("changed", []):
        with (folder / f"{id}.in").open("a") as source:
            source.write("changed\n")

    empty = {step["id"] for step in steps if step.get("empty")}
    dodo = {
        "task_steps": lambda: (task_for(step, empty, run_step) for step in steps),
        "DOIT_CONFIG": {
            "dep_file": str(folder / "doit.json"),
            "backend": "json",
            "reporter": "zero",
            "continue": True,
            "par_type": "thread",
            "num_process": run.get("concurrency", THREADS),
        },
    }
    with redirect_stderr(io.StringIO()) as errors:
        code = DoitMain(ModuleTaskLoader(dodo), config_filenames=()).run(["run", *run.get("targets", [])])
    if code != NOT_RUN:
        return {"ok": code == SUCCEEDED}
    if any(text in errors.getvalue() for text in REFUSALS):
        return {"refused": True}
    raise RuntimeError(errors.getvalue())
