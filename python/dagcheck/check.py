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


def _skipped_by_settings(folder: Path) -> object:
    try:
        return json.loads((folder / "dagcheck.json").read_bytes())["skip"]
    except (OSError, ValueError, LookupError, TypeError):  # The command says what is wrong with the file.
        return None


@dataclass
class Check:
    command: Sequence[str | os.PathLike[str]]
    options: Mapping[str, object]

    def run(self, folder: Path, skip: list[str], env: Mapping[str, str]) -> Outcome:
        """Runs it in `folder`, without the requirements in `skip`."""
        flags = [flag for name, value in self.options.items() for flag in _flags(name, value)]
        if skip:
            # The flag takes the place of the setting, so it must repeat it.
            flags += _flags("skip", None if self.options.get("skip") else _skipped_by_settings(folder))
            flags += _flags("skip", skip)
        with TemporaryDirectory() as scratch:
            file = folder / str(self.options.get("json") or Path(scratch, "report.json"))
            adapter = ["--", *self.command] if self.command else []
            ran = subprocess.run(
                [sys.executable, "-m", "dagcheck", "check", *flags, f"--json={file}", *adapter],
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
