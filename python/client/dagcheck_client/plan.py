"""The profile `plan`, on a function `execute_plan(plan)`."""

from __future__ import annotations

import inspect
import json
import threading
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import suppress
from types import CodeType, FrameType

from .calls import call
from .connection import Connection, Json, Methods, refusal
from .dispatch import Tools
from .interface import Unfit

_TRIAL_TOOL = "dagcheck_trial"
_TRIAL_SECONDS = 2


class Plan:
    def __init__(self, execute_plan: object, tools: Tools, connection: Connection) -> None:
        if not callable(execute_plan):
            raise Unfit("has an execute_plan that is not a function")
        signature = inspect.signature(execute_plan)
        self._keywords = {"dispatch": tools.dispatch} if "dispatch" in signature.parameters else {}
        try:
            signature.bind([], **self._keywords)
        except TypeError as error:
            raise Unfit(f"has an execute_plan that cannot be called with a plan alone: {error}") from None
        if tools.misfit is not None:
            raise Unfit(f"has a dispatch{tools.misfit}, which cannot be replaced by dispatch(tool, arguments)")
        self._execute_plan = execute_plan
        self._connection = connection
        self._tools = tools

    def describe(self) -> Json:
        own = self._dispatch_out_of_reach()
        if own:
            raise Unfit(
                f"calls its tools through the dispatch at {own.co_filename}:{own.co_firstlineno}, which cannot be "
                "replaced; call a dispatch(tool, arguments) at the top level of a file of yours"
            )
        return {"capabilities": []}

    def _dispatch_out_of_reach(self) -> CodeType | None:
        """Tries a plan of one step. Finds the function named `dispatch` that got its call, if the harness did not.

        Whatever else goes wrong, such as a hang or no call at all, is left for the suite to report.
        """
        calls: list[object] = []
        receivers: list[CodeType] = []

        def record(tool: object, _: object) -> Future[Json]:
            calls.append(tool)
            reply: Future[Json] = Future()
            reply.set_result({"output": "1"})
            return reply

        def watch(frame: FrameType, event: str, _: object) -> None:
            if event == "call" and frame.f_code.co_name == "dispatch":
                if any(value is _TRIAL_TOOL for value in frame.f_locals.values()):
                    receivers.append(frame.f_code)

        def run() -> None:
            with suppress(Exception):
                self._execute({"plan": [{"id": "a", "tool": _TRIAL_TOOL, "arguments": {"n": 1}, "depends_on": []}]})

        self._tools.call = record
        threading.setprofile(watch)
        trial = threading.Thread(target=run, daemon=True)
        trial.start()
        trial.join(_TRIAL_SECONDS)
        threading.setprofile(None)
        return receivers[0] if receivers and not calls and not trial.is_alive() else None

    def methods(self) -> Methods:
        self._tools.call = self._call_tool
        return {"plan.execute": self._execute}

    def _call_tool(self, tool: object, arguments: object) -> Future[Json]:
        return self._connection.ask("tool.call", {"tool": tool, "arguments": arguments})

    def _execute(self, params: Json) -> Json:
        try:
            result = call(self._execute_plan, params["plan"], **self._keywords)
        except (json.JSONDecodeError, UnicodeError):  # These are kinds of ValueError that no one means as a refusal.
            raise
        except ValueError as error:
            return refusal(error)
        if not isinstance(result, Mapping):
            raise TypeError(f"execute_plan returned {result!r}, which is not a dict")
        return {key: result[key] for key in ("order", "results") if key in result}
