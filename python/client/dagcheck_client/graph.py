"""The profile `graph`, on a function `run_graph(run, run_step)`."""

from __future__ import annotations

from typing import cast

from .calls import call
from .connection import Connection, Json, Methods
from .interface import function_of
from .run_step import RunStep, listen


class Graph:
    def __init__(self, run_graph: object, cancel_graph: object, connection: Connection) -> None:
        self._run_graph = function_of(run_graph, "run_graph", "run", "run_step")
        self._cancel_graph = None if cancel_graph is None else function_of(cancel_graph, "cancel_graph", "run")
        self._connection = connection

    def describe(self) -> Json:
        if self._cancel_graph:
            return {"capabilities": ["cancel"]}
        return {"capabilities": [], "needs": {"cancel": "the function cancel_graph(run)"}}

    def methods(self) -> Methods:
        self._address = listen(self._connection)
        return {"graph.run": self._run, "graph.cancel": self._cancel}

    def _run(self, params: Json) -> object:
        self._latest = params
        return call(self._run_graph, params, RunStep(cast(int, params["run"]), self._address))

    def _cancel(self, _: Json) -> Json:
        assert self._cancel_graph
        call(self._cancel_graph, self._latest)
        return {}
