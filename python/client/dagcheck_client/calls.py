"""Calls the user's functions, sync or async. The async ones share one event loop, on the main thread."""

from __future__ import annotations

import asyncio
import inspect
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")

# There is none until it is needed, so that sync code pays nothing for it.
_loop: asyncio.AbstractEventLoop | None = None
_waiter = ThreadPoolExecutor(1)


def _is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


def is_on_loop() -> bool:
    return _loop is not None and _loop.is_running() and _is_main_thread()


async def _awaited(start: Callable[[], object]) -> object:
    result = start()
    return await result if inspect.isawaitable(result) else result


def call(function: Callable[..., object], /, *args: object, **keywords: object) -> object:
    """From another thread, even a sync function goes to a running loop, since asyncio is not thread-safe."""
    global _loop
    if not _is_main_thread() and _loop and _loop.is_running():
        return asyncio.run_coroutine_threadsafe(_awaited(lambda: function(*args, **keywords)), _loop).result()
    result = function(*args, **keywords)
    if not inspect.isawaitable(result):
        return result
    if not _is_main_thread():
        return asyncio.run(_awaited(lambda: result))
    _loop = _loop or asyncio.new_event_loop()
    return _loop.run_until_complete(result)


def wait_for(block: Callable[[], T]) -> T:
    """Lets the tasks that a call left behind go on meanwhile, as they would in the user's own program."""
    return _loop.run_until_complete(_loop.run_in_executor(_waiter, block)) if _loop else block()
