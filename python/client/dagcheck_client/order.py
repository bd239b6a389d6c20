"""The profile `order`, on a function `order_nodes(nodes)`."""

from __future__ import annotations

from .calls import call
from .connection import Json, Methods
from .interface import function_of


class Order:
    def __init__(self, defined: object) -> None:
        self._order_nodes = function_of(defined, "order_nodes", "nodes")

    def describe(self) -> Json:
        return {"capabilities": []}

    def methods(self) -> Methods:
        return {"order.sort": lambda params: call(self._order_nodes, params["nodes"])}
