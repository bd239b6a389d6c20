"""Tells the user's own files from the client's and from libraries."""

import sysconfig
import traceback
from pathlib import Path

_NOT_THEIRS = [Path(sysconfig.get_path("stdlib")), Path(__file__).parent]
_FRAMES_SHOWN = 5


def is_users(file: str) -> bool:
    path = Path(file)
    is_installed = "site-packages" in path.parts or "dist-packages" in path.parts
    return path.is_file() and not is_installed and not any(path.is_relative_to(each) for each in _NOT_THEIRS)


def users_traceback(error: BaseException) -> str:
    """The error as Python prints it, with only the user's own lines."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if is_users(frame.filename)]
    lines = traceback.format_list(frames[-_FRAMES_SHOWN:]) + traceback.format_exception_only(type(error), error)
    # The cause of an error from a worker process is the traceback there.
    cause = [users_traceback(error.__cause__), "\n"] if error.__cause__ else []
    return "".join(cause + lines).rstrip()
