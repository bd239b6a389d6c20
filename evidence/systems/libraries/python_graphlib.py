"""The order profile on graphlib, from Python's standard library."""

import platform
from graphlib import CycleError, TopologicalSorter
from typing import TypedDict

NAME = "Python graphlib"
VERSION = platform.python_version()
# Not "validates": graphlib merges duplicates, and makes a node of an unknown dependency.
CAPABILITIES = ["scale"]


class Node(TypedDict):
    id: str
    depends_on: list[str]


def order_nodes(nodes: list[Node]) -> dict[str, object]:
    sorter = TopologicalSorter({node["id"]: node["depends_on"] for node in nodes})
    try:
        return {"order": list(sorter.static_order())}
    except CycleError as error:
        # graphlib puts each id before its dependent, and repeats the first at the end.
        return {"refused": True, "reason": "cycle", "cycle": error.args[1][:0:-1]}
