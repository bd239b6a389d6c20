"""Puts the harness's tools in place of the module's `dispatch`."""

from __future__ import annotations

import asyncio
import functools
import inspect
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from typing import cast

from .connection import Json


def _without_tools(tool: str, arguments: object) -> str:
    return "error: there are no tools while the module loads"


def _signature(dispatch: Callable[..., object]) -> inspect.Signature:
    """Its own where that has names, since a caller may use them."""
    try:
        own = inspect.signature(dispatch)
    except (TypeError, ValueError):
        return inspect.signature(_without_tools)
    takes_anything = any(each.kind is each.VAR_POSITIONAL for each in [*own.parameters.values()][:2])
    return inspect.signature(_without_tools) if takes_anything else own


def _takes_tool_and_arguments(signature: inspect.Signature) -> bool:
    parameters = [*signature.parameters.values()]
    further = [each for each in parameters[2:] if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    return len(parameters) >= 2 and all(each.default is not each.empty for each in further)


class Tools:
    """Until `call` is set, the module keeps its own tools, so that code at its top level runs as written."""

    def __init__(self) -> None:
        self.call: Callable[[object, object], Future[Json]] | None = None
        self.dispatch = self._switch(_without_tools)
        self._has_replaced = False
        self._left_alone: inspect.Signature | None = None

    @property
    def misfit(self) -> inspect.Signature | None:
        """The signature of the module's `dispatch`, if it has one and none that could be replaced."""
        return None if self._has_replaced else self._left_alone

    def in_place_of(self, own: object) -> object:
        """What to bind to the name `dispatch`, where the module binds `own`."""
        if own is None:
            return self.dispatch
        if not callable(own):
            return own
        if not _takes_tool_and_arguments(_signature(own)):
            self._left_alone = _signature(own)
            return own
        self._has_replaced = True
        return self._switch(own)

    def _switch(self, own: Callable[..., object]) -> Callable[..., object]:
        signature = _signature(own)

        def tool_and_arguments(args: tuple[object, ...], keywords: Json) -> list[object]:
            given = signature.bind(*args, **keywords)
            given.apply_defaults()
            return [*given.arguments.values()][:2]

        def dispatch(*args: object, **keywords: object) -> object:
            if self.call is None:
                return own(*args, **keywords)
            return self.call(*tool_and_arguments(args, keywords)).result()["output"]

        async def async_dispatch(*args: object, **keywords: object) -> object:
            if self.call is None:
                return await cast("Awaitable[object]", own(*args, **keywords))
            return (await asyncio.wrap_future(self.call(*tool_and_arguments(args, keywords))))["output"]

        return functools.wraps(own)(async_dispatch if inspect.iscoroutinefunction(own) else dispatch)
