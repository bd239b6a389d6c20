"""Runs `dagcheck check` and reads its report."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypedDict

# It is started by its path, since with -m the files in the user's folder would hide standard modules.
_LAUNCHER = Path(__file__).with_name("command.py")


class Counterexample(TypedDict, total=False):
    lines: list[str]
    timeline: list[dict[str, str]]
    subject: str
    expected: str
    actual: str
    hint: str
    flaky: bool
    stderr: str
    again: str


class Row(TypedDict, total=False):
    id: str
    profile: str
    sentence: str
    status: str
    note: str
    seenFailing: list[str]
    counterexample: Counterexample


@dataclass
class Outcome:
    """`rows` is empty if the command gave no report."""

    code: int
    stdout: str
    stderr: str
    rows: dict[str, Row]
    problems: list[str]


def _flags(name: str, value: object) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if value is None or isinstance(value, bool):
        return [flag] if value else []
    return [f"{flag}={each}" for each in (value if isinstance(value, (list, tuple)) else [value])]


def _settings(folder: Path) -> dict[str, object]:
    try:
        return {**json.loads((folder / "dagcheck.json").read_bytes())}
    except (OSError, ValueError, TypeError):  # The command says what is wrong with the file.
        return {}


@dataclass
class Check:
    command: Sequence[str | os.PathLike[str]]
    options: Mapping[str, object]

    def _narrowing(self, folder: Path, selected: list[str], left_out: list[str]) -> list[str]:
        """A flag takes the place of a setting, and a second --only would widen the first."""
        given = {**_settings(folder), **self.options}
        if given.get("only"):
            return _flags("skip", given.get("skip")) + _flags("skip", left_out)
        return _flags("only", selected)

    def run(self, folder: Path, selected: list[str], left_out: list[str], env: Mapping[str, str]) -> Outcome:
        flags = [flag for name, value in self.options.items() for flag in _flags(name, value)]
        if selected and left_out:
            flags += self._narrowing(folder, selected, left_out)
        with TemporaryDirectory() as scratch:
            file = folder / str(self.options.get("json") or Path(scratch, "report.json"))
            adapter = ["--", *self.command] if self.command else []
            ran = subprocess.run(
                [sys.executable, _LAUNCHER, "check", *flags, f"--json={file}", *adapter],
                cwd=folder,
                env={**os.environ, **env, "NO_COLOR": "1"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
            )
            # A usage error prints nothing on stdout, and a report that is there is then an old one.
            report = json.loads(file.read_bytes()) if ran.stdout and file.exists() else {}
        rows = {row["id"]: row for row in report.get("requirements", [])}
        return Outcome(ran.returncode, ran.stdout, ran.stderr, rows, report.get("problems", []))


def conformance(command: Sequence[str | os.PathLike[str]] = (), **options: object) -> Check:
    """Declares a pytest test for each requirement, once it is given a name at the top level of a test file.

    `command` is an adapter and its arguments. The options are the flags of `dagcheck check`, as in
    `module="todo.py"`, `only=["tracker"]` or `update_baseline=True`. What is left out comes from dagcheck.json.
    Paths start at pytest's rootdir.
    """
    if isinstance(command, (str, os.PathLike)):
        raise TypeError(f"command is a list of words; for a module, write conformance(module={command!r})")
    return Check(command, options)
