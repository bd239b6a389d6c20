"""Checks the dependency logic of planners, task trackers and workflow runners."""

from .check import conformance

__all__ = ["conformance"]
