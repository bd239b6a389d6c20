"""Finds the interfaces that a file defines, and serves them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from types import ModuleType
from typing import TypedDict

from .board import Board
from .connection import Connection, Json
from .dispatch import Tools
from .graph import Graph
from .interface import Profile, Unfit, names_of
from .load import Importer
from .order import Order
from .plan import Plan
from .tracker import Tracker

_LOOKED_FOR = """looked for, at its top level:
  def run_graph(run, run_step)
  def order_nodes(nodes)
  def execute_plan(plan), which calls dispatch(tool, arguments)
  class TodoList, with add_task, get_task and change_task_status
  class Board, with add, set and ready
dagcheck init --lang python --profile NAME writes a file to start from."""

# Each profile's name in the module, and what makes the profile from the value of that name and the other names.
Interfaces = dict[str, tuple[str, Callable[[object, Json], Profile]]]


class Introduction(TypedDict):
    """See description.ts."""

    name: str
    version: str
    profiles: dict[str, list[str]]


def _declared(names: Json) -> list[str]:
    declared = names.get("CAPABILITIES", [])
    if isinstance(declared, (list, tuple, set, frozenset)) and all(isinstance(each, str) for each in declared):
        return [*declared]
    raise Unfit(f'has CAPABILITIES = {declared!r}, which is not a list of names such as ["scale"]')


def _limits(names: Json) -> Json:
    limits = names.get("LIMITS") or {}
    if isinstance(limits, Mapping):
        return {**limits}
    raise Unfit(f'has LIMITS = {limits!r}, which is not a dict such as {{"workers": 8}}')


def _describe(module: ModuleType, interfaces: Interfaces) -> Json:
    """See description.ts."""
    names = vars(module)
    profiles, problems = {}, []
    for profile, (name, translate) in interfaces.items():
        try:
            if name in names:
                profiles[profile] = translate(names[name], names).describe()
        except Unfit as problem:
            problems.append(str(problem))
    wanted = [name for name, _ in interfaces.values()] + ["cancel_graph", "CAPABILITIES", "LIMITS"]
    found = {"profiles": profiles, "problems": problems, "names": [names_of("", module, wanted)]}
    if profiles:
        return {**found, "declared": _declared(names), "limits": _limits(names)}
    return {**found, "problems": [f"{', and '.join(problems) or 'defines nothing to check'}\n{_LOOKED_FOR}"]}


def serve(file: str, introduction: Introduction) -> None:
    connection = Connection()
    tools = Tools()
    importer = Importer(tools)
    interfaces: Interfaces = {
        "order": ("order_nodes", lambda defined, _: Order(defined)),
        "plan": ("execute_plan", lambda defined, _: Plan(defined, tools, connection)),
        "tracker": ("TodoList", lambda defined, _: Tracker(defined, importer.modules)),
        "board": ("Board", lambda defined, _: Board(defined)),
        "graph": ("run_graph", lambda defined, names: Graph(defined, names.get("cancel_graph"), connection)),
    }

    def describe(_: Json) -> Json:
        try:
            return _describe(importer.load(file), interfaces)
        except Unfit as problem:
            return {"profiles": {}, "problems": [str(problem)]}

    def hello(_: Json) -> Json:
        names = vars(importer.load(file))
        for profile in introduction["profiles"]:
            name, translate = interfaces[profile]
            connection.methods.update(translate(names[name], names).methods())
        own = {key.lower(): names[key] for key in ("NAME", "VERSION") if isinstance(names.get(key), str)}
        return {"protocol": 1, **introduction, **own, "limits": _limits(names)}

    # A process gets one of these two, which loads the module.
    connection.methods.update({"module.describe": describe, "hello": hello})
    connection.serve()
