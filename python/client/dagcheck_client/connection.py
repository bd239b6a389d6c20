"""The adapter's side of the protocol, kept out of reach of whatever the module prints or reads."""

from __future__ import annotations

import io
import itertools
import json
import os
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import nullcontext
from queue import SimpleQueue
from typing import TypedDict

from .calls import wait_for
from .clock import Clock
from .users_files import users_traceback

Json = dict[str, object]
# Each method declares the params that the protocol gives it.
Methods = dict[str, Callable[..., object]]


class _Request(TypedDict):
    id: int
    method: str
    params: Json


def _plain(value: object) -> object:
    """What is not JSON goes out as Python writes it, so that a counterexample shows it."""
    return dict(value) if isinstance(value, Mapping) else repr(value)


_encode = json.JSONEncoder(default=_plain).encode


def line_of(message: object) -> bytes:
    return _encode(message).encode() + b"\n"


def refusal(error: Exception) -> Json:
    """An exception has no `reason` to give. Its text is there for --trace."""
    return {"refused": True, "exception": repr(error)}


class Connection:
    """Takes over stdin and stdout. From then on stdin is empty and stdout leads to stderr, in children too."""

    def __init__(self) -> None:
        self._input = os.fdopen(os.dup(0), "rb")
        self._output = os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        os.environ["PYTHONUNBUFFERED"] = "1"
        self._writing = threading.Lock()
        self._ids = itertools.count(1)
        self._requests: SimpleQueue[_Request | None] = SimpleQueue()
        self._replies: dict[int, Future[Json]] = {}
        self._clock = Clock()
        self.methods: Methods = {"ping": lambda _: {"processor_ns": self._clock.read()}}

    def serve(self) -> None:
        """Answers until the input ends. It does so on the main thread, which `signal` and others need."""
        threading.Thread(target=self._read, daemon=True).start()
        while request := wait_for(self._requests.get):
            self._answer(request, self._clock)

    def ask(self, method: str, params: Json) -> Future[Json]:
        """Sends a request to the harness. Any number may be in flight, from any thread."""
        request_id = next(self._ids)
        reply = self._replies[request_id] = Future()
        reply.set_running_or_notify_cancel()  # The reply comes even if the caller stops waiting for it.
        self._send({"id": request_id, "method": method, "params": params})
        return reply

    def _read(self) -> None:
        for line in self._input:
            message = json.loads(line)
            if "method" not in message:
                self._replies.pop(message["id"]).set_result(message["result"])
            # The next two come during a run, which has the main thread.
            elif message["method"] == "ping":
                self._answer(message)
            elif message["method"] == "graph.cancel":
                threading.Thread(target=self._answer, args=(message,), daemon=True).start()
            else:
                self._requests.put(message)
        self._requests.put(None)

    def _answer(self, request: _Request, clock: Clock | None = None) -> None:
        try:
            with clock or nullcontext():
                result = self.methods[request["method"]](request["params"])
            self._send({"id": request["id"], "result": result})
        except BaseException as error:  # A call of sys.exit is a crash like any other.
            os.write(2, f"{users_traceback(error)}\n".encode(errors="backslashreplace"))
            self._send({"id": request["id"], "error": {"code": -32000, "message": repr(error)}})

    def _send(self, message: Json) -> None:
        line = line_of({"jsonrpc": "2.0", **message})
        with self._writing:
            self._output.write(line)
            self._output.flush()
