"""The profile `board`, on a class `Board`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import cast

from .calls import call
from .connection import Json, Methods
from .interface import class_with, names_of

# Each is a method, and the capability that it gives.
_OPTIONAL = ["link", "unlink", "remove", "next", "list"]


def _is_refusal(outcome: object) -> bool:
    return isinstance(outcome, Mapping) and outcome.get("refused") is True


class Board:
    def __init__(self, defined: object) -> None:
        self._class = class_with(defined, "Board", ["add", "set", "ready"])
        self._board: object = None

    def describe(self) -> Json:
        needs = {name: f"the method Board.{name}" for name in _OPTIONAL if not hasattr(self._class, name)}
        if not hasattr(self._class, "open"):
            needs["durable"] = "the class method Board.open(path)"
        return {
            "capabilities": [name for name in _OPTIONAL if name not in needs],
            "needs": needs,
            "names": [names_of("Board", self._class, _OPTIONAL)],
        }

    def methods(self) -> Methods:
        return {
            "board.new": lambda _: self._hold(self._class),
            "board.open": lambda params: self._hold(getattr(self._class, "open"), params["path"]),  # noqa: B009
            "board.add": self._add,
            "board.set": lambda params: self._write("set", params["id"], params["state"]),
            # `on` may be null, which stands for an unknown id.
            "board.link": lambda params: self._write("link", params["id"], params.get("on")),
            "board.unlink": lambda params: self._write("unlink", params["id"], params["on"]),
            "board.remove": lambda params: self._write("remove", params["id"]),
            "board.ready": lambda _: {"ids": [*cast("Iterable[object]", self._call("ready"))]},
            "board.next": lambda _: {"id": self._call("next")},
            "board.list": lambda _: {"tasks": [*cast("Iterable[object]", self._call("list"))]},
        }

    def _call(self, name: str, *args: object, **keywords: object) -> object:
        return call(getattr(self._board, name), *args, **keywords)

    def _hold(self, obtain: Callable[..., object], *args: object) -> Json:
        if hasattr(self._board, "close"):
            self._call("close")
        self._board = call(obtain, *args)
        return {}

    def _add(self, params: Json) -> object:
        keywords = {} if params.get("parent") is None else {"parent": params["parent"]}
        added = self._call("add", params["title"], params["depends_on"], **keywords)
        return added if _is_refusal(added) else {"id": added}

    def _write(self, name: str, *args: object) -> object:
        outcome = self._call(name, *args)
        return outcome if _is_refusal(outcome) else {}
