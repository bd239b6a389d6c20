"""The processor time of the module's calls, without that of the messages. `dagcheck bench` reads it."""

from __future__ import annotations

from time import process_time_ns


class Clock:
    """Runs inside a `with`. One thread enters it, and any may read it."""

    def __init__(self) -> None:
        # What finished calls have taken, and when the present one began.
        self._state: tuple[int, int | None] = (0, None)

    def read(self) -> int:
        spent, since = self._state
        return spent if since is None else spent + process_time_ns() - since

    def __enter__(self) -> None:
        self._state = (self._state[0], process_time_ns())

    def __exit__(self, *_: object) -> None:
        self._state = (self.read(), None)
