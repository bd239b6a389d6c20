"""The `run_step` that a runner is given. A worker process reaches the adapter through a loopback socket."""

from __future__ import annotations

import asyncio
import json
import os
import socket
import threading
from collections import UserDict
from collections.abc import Generator, Mapping
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from socketserver import StreamRequestHandler, ThreadingTCPServer

from .calls import is_on_loop
from .connection import Connection, Json, line_of

# The port, and a secret that keeps the machine's other users from starting steps.
Address = tuple[int, bytes]

_HOST = "127.0.0.1"

# The process id is part of the key, since a forked worker inherits this but not the threads that serve it.
_connections: dict[tuple[int, Address], Connection] = {}


def listen(connection: Connection) -> Address:
    secret = line_of(os.urandom(16).hex())

    class Handler(StreamRequestHandler):
        def handle(self) -> None:
            with suppress(OSError, json.JSONDecodeError):  # A runner may kill its workers at any moment.
                if self.rfile.readline(len(secret)) == secret:
                    reply = connection.ask("step.run", json.loads(self.rfile.readline()))
                    self.wfile.write(line_of(reply.result()))

    class Server(ThreadingTCPServer):
        daemon_threads = True
        request_queue_size = socket.SOMAXCONN

    server = Server((_HOST, 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    address = (server.server_address[1], secret)
    _connections[os.getpid(), address] = connection
    return address


class _PendingReply(UserDict[str, object]):
    """A reply on the event loop, where blocking would hold up other steps. It blocks if it is read unawaited."""

    def __init__(self, reply: Future[Json]) -> None:
        self._reply = reply

    @property
    def data(self) -> Json:  # type: ignore[override]
        return self._reply.result()

    def __await__(self) -> Generator[object, None, Json]:
        return asyncio.wrap_future(self._reply).__await__()

    def __hash__(self) -> int:  # asyncio.gather needs one.
        return id(self)


class RunStep:
    def __init__(self, run: int, address: Address) -> None:
        self._run = run
        self._address = address

    def __call__(self, id: str, inputs: Mapping[str, object] | None = None) -> Mapping[str, object]:
        params = {"run": self._run, "id": id, "inputs": {} if inputs is None else inputs}
        connection = _connections.get((os.getpid(), self._address))
        if connection is None:
            return self._from_worker(params)
        reply = connection.ask("step.run", params)
        return _PendingReply(reply) if is_on_loop() else reply.result()

    def _from_worker(self, params: Json) -> Json:
        port, secret = self._address
        with socket.create_connection((_HOST, port)) as link, link.makefile("rb") as replies:
            link.sendall(secret + line_of(params))
            reply: Json = json.loads(replies.readline())
        return reply

    def __reduce__(self) -> tuple[object, ...]:
        """A worker may be a new interpreter with a clean environment, so the pickle says where this package is."""
        load = "__import__('site').addsitedir(folder) or __import__(module, fromlist=['']).RunStep(*fields)"
        folder = str(Path(__file__).parents[1])
        return eval, (load, {"folder": folder, "module": __name__, "fields": (self._run, self._address)})
