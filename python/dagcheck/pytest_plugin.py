"""Makes a test of each requirement, for every `conformance(...)` in a test file."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NoReturn

import pytest

from .check import Check, Outcome, Row
from .command import BUNDLE


def _fail(*lines: str) -> NoReturn:
    """The lines hold the subject's own text, which must not drive the terminal."""
    text = "\n".join(lines)
    visible = (each if each == "\n" or each.isprintable() else repr(each)[1:-1] for each in text)
    pytest.fail("".join(visible), pytrace=False)


def _account(row: Row) -> Iterator[str]:
    yield f"{row['id']}   {row['sentence']}   spec/{row['profile']}.md"
    case = row["counterexample"]
    yield from (f"    {line}" for line in case["lines"])
    if case.get("timeline"):
        yield "  timeline: " + ", ".join(" ".join(event.values()) for event in case["timeline"])
    subject = case["subject"] and f"{case['subject']}: "
    yield f"  {subject}expected {case['expected']}, got {case['actual']}"
    if case.get("hint"):
        yield f"  hint: {case['hint']}"
    if case.get("flaky"):
        yield "  note: this failure is flaky"
    if case.get("shrinkingCutShort"):
        yield "  note: this case was not fully shrunk, so a smaller one may fail too"
    if case.get("stderr"):
        yield "  stderr:"
        yield from (f"    | {line}" for line in case["stderr"].splitlines())
    yield f"  again: {case['again']}"


class Suite(pytest.Collector):
    check: Check

    def collect(self) -> list[pytest.Item]:
        self.ids: list[str] = json.loads((BUNDLE / "requirements.json").read_bytes())
        self.verdict = Verdict.from_parent(self, name="verdict")
        return [*(Requirement.from_parent(self, name=name) for name in self.ids), self.verdict]

    @cached_property
    def selected(self) -> set[str]:
        return {item.name for item in self.session.items if item.parent is self and item is not self.verdict}

    @cached_property
    def outcome(self) -> Outcome:
        """One run serves all the tests, since the cases of one requirement can break another."""
        left_out = [name for name in self.ids if name not in self.selected]
        paths = [*map(str, self.config.getini("pythonpath")), os.environ.get("PYTHONPATH")]
        env = {"PYTHONPATH": os.pathsep.join(filter(None, paths))}
        return self.check.run(self.config.rootpath, sorted(self.selected), left_out, env)


class _Test(pytest.Item):
    parent: Suite

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.name} ({self.parent.name})"


class Requirement(_Test):
    def runtest(self) -> None:
        rows = self.parent.outcome.rows
        if self.name not in rows:
            pytest.skip("not chosen" if rows else "dagcheck could not run; see the test named verdict")
        row = rows[self.name]
        if row["status"] == "failed":
            _fail(*_account(row))
        if row.get("seenFailing"):
            warnings.warn(f"not chosen, but seen to fail: {', '.join(row['seenFailing'])}", stacklevel=1)
        if row["status"] == "known":
            pytest.xfail("a known failure")
        if row["status"] != "passed":
            pytest.skip(f"{row['status']}: {row.get('note', '')}".removeprefix("skipped: "))


class Verdict(_Test):
    """Fails for what no requirement's test shows: a usage error, a problem, or an inconclusive run."""

    def runtest(self) -> None:
        outcome = self.parent.outcome
        failed = {name for name, row in outcome.rows.items() if row["status"] == "failed"}
        is_shown = outcome.code == 1 and failed and failed <= self.parent.selected and not outcome.problems
        if outcome.code != 0 and not is_shown:
            printed = [line for line in outcome.stdout.splitlines() if not line.startswith(("✓", "–"))]
            summary = outcome.problems or ["the run failed" if outcome.code == 1 else "the run is inconclusive"]
            _fail(*(summary if outcome.rows else []), *outcome.stderr.splitlines(), *printed)
        for note in outcome.stderr.splitlines():
            warnings.warn(note, stacklevel=1)
        if failed:
            pytest.skip("see the requirements that failed")


def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> Suite | None:
    if type(obj) is not Check:
        return None
    suite = Suite.from_parent(collector, name=name)
    suite.check = obj
    return suite


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """A filter must not hide a run's verdict."""
    last = {item.parent: place for place, item in enumerate(items) if isinstance(item, Requirement)}
    for suite, place in sorted(last.items(), key=lambda entry: -entry[1]):
        if suite.verdict not in items:
            items.insert(place + 1, suite.verdict)
