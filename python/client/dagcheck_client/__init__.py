"""Translates between the adapter protocol and a user's Python file. Needs only Python 3.9 or later."""
