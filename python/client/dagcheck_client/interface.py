"""Whether what a file defines has the form that a profile needs."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import Protocol

from .connection import Json, Methods


class Unfit(Exception):
    """The file cannot be checked. The text completes a sentence that begins with its name."""


class Profile(Protocol):
    def describe(self) -> Json:
        """See description.ts."""

    def methods(self) -> Methods:
        """What answers each request."""


def function_of(defined: object, name: str, *parameters: str) -> Callable[..., object]:
    if not callable(defined):
        raise Unfit(f"has a {name} that cannot be called")
    try:
        inspect.signature(defined).bind(*parameters)
    except TypeError as error:
        raise Unfit(f"has a {name} that cannot be called as {name}({', '.join(parameters)}): {error}") from None
    return defined


def class_with(defined: object, name: str, methods: list[str]) -> Callable[..., object]:
    lacking = [method for method in methods if not hasattr(defined, method)]
    if lacking:
        raise Unfit(f"has a {name} without {', '.join(lacking)}")
    return function_of(defined, name)


def names_of(title: str, owner: object, wanted: list[str]) -> Json:
    """What the command needs to find a misspelt name. See description.ts."""
    return {"owner": title, "has": [name for name in dir(owner) if name[0] != "_"], "wanted": wanted}
