"""A lawful adapter with odd habits on the wire. Its arguments are a seed and its profiles, as JSON.

It uses string ids, CRLF, raw UTF-8, 5.0 for 5, unknown fields, split writes and a noisy stderr, and it exits
if the harness breaks a promise of the protocol.
"""

from __future__ import annotations

import itertools
import json
import os
import queue
import random
import sys
import threading
import time
import traceback
from collections.abc import Callable, Mapping
from functools import partial

sys.dont_write_bytecode = True

from graph import WORKERS, cancel_graph, run_graph  # noqa: E402
from messages import Message  # noqa: E402
from steps import execute_plan, sort_nodes  # noqa: E402
from tracker import Tracker  # noqa: E402

PROFILES: dict[str, list[str]] = json.loads(sys.argv[2])
dice = random.Random(sys.argv[1])
writing = threading.Lock()
numbers = itertools.count()
awaited: dict[str, queue.SimpleQueue[Message]] = {}
busy: list[str] = []


def promised(kept: object, promise: str) -> None:
    if not kept:
        print(f"the harness broke its promise: {promise}", file=sys.stderr, flush=True)
        os._exit(3)


def reversed_and_floated(message: Message) -> Message:
    return {key: floated(message[key]) for key in reversed(message)}


def floated(value: object) -> object:
    if isinstance(value, dict):
        return reversed_and_floated(value)
    if isinstance(value, list):
        return [floated(item) for item in value]
    return float(value) if type(value) is int and abs(value) < 2**53 else value


def send(message: Message) -> None:
    with writing:
        body = reversed_and_floated(message) if dice.random() < 0.2 else message
        text = json.dumps({"trace": None, **body, "jsonrpc": "2.0"}, ensure_ascii=dice.random() < 0.3)
        line = text.encode("utf-8", "backslashreplace") + b"\r\n"
        if dice.random() < 0.002:
            sys.stderr.buffer.write(b'{"id": 1, "error": "only a log"} \xff\n' * 4000)
            sys.stderr.buffer.flush()
        if dice.random() < 0.005:
            cut = dice.randrange(len(line))
            sys.stdout.buffer.write(line[:cut])
            sys.stdout.buffer.flush()
            time.sleep(0.005)
            line = line[cut:]
        sys.stdout.buffer.write(line)
        sys.stdout.buffer.flush()


def ask(method: str, params: Message) -> Message:
    # These ids read like the harness's own numbers, and are not the same.
    name = str(next(numbers))
    reply = awaited[name] = queue.SimpleQueue()
    send({"id": name, "method": method, "params": {**params, "attempt": 1}})
    return reply.get()


def answer(request: Message, work: Callable[[], Mapping[str, object]]) -> None:
    try:
        reply = {"result": {"took_ms": 0, **work()}}
    except Exception:
        reply = {"error": {"code": -32603, "message": traceback.format_exc()}}
    if request["method"] in busy:
        busy.clear()
    send({"id": request["id"], **reply})


def main() -> None:
    tracker = Tracker(PROFILES.get("tracker", []), dice)
    methods: dict[str, Callable[..., Mapping[str, object]]] = {
        "hello": lambda _: {
            "protocol": 1,
            "name": "odd python",
            "version": sys.argv[1],
            "profiles": PROFILES,
            "limits": {"workers": WORKERS},
        },
        "ping": lambda _: {},
        "order.sort": lambda params: sort_nodes(params["nodes"], "stable" in PROFILES["order"]),
        "plan.execute": lambda params: execute_plan(params["plan"], ask),
        "graph.run": lambda params: run_graph(params, PROFILES["graph"], ask),
        "graph.cancel": cancel_graph,
    }
    seen: set[object] = set()
    for line in sys.stdin.buffer:
        promised(line.isascii(), "it writes ASCII only")
        message = json.loads(line)
        promised(message["jsonrpc"] == "2.0", "it speaks JSON-RPC 2.0")
        if "method" not in message:
            promised(message["id"] in awaited, "it answers each callback once, under its own id")
            awaited.pop(message["id"]).put(message["result"])
            continue
        method, params = message["method"], message["params"]
        promised((method == "hello") == (not seen), "hello comes first")
        promised(message["id"] not in seen, "it never reuses an id")
        during_a_run = busy == ["graph.run"] and method in ("ping", "graph.cancel")
        promised(not busy or during_a_run, "one run is open at a time")
        promised(all(value is not None for key, value in params.items() if key != "input"), "no unused fields")
        seen.add(message["id"])
        handler = methods.get(method, partial(tracker.call, method.removeprefix("tracker.")))
        if method in ("plan.execute", "graph.run"):
            busy.append(method)
            threading.Thread(target=answer, args=(message, partial(handler, params)), daemon=True).start()
        else:
            answer(message, partial(handler, params))
    os._exit(0)


main()
