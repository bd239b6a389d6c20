"""Imports the user's file, and the files of theirs that it imports."""

from __future__ import annotations

import ast
import builtins
import json
import os
import sys
import traceback
from collections import UserDict
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from .dispatch import Tools
from .interface import Unfit
from .users_files import is_users, users_traceback

_SCRIPT_ADVICE = '\nPut what it should do only as a script under: if __name__ == "__main__":'


class _TopLevel(UserDict[str, object]):
    """A module's names. `dispatch` is replaced as it is bound, before an alias or a default value can keep it."""

    def __init__(self, module: ModuleType, tools: Tools) -> None:
        self.data = vars(module)
        self._tools = tools

    def __setitem__(self, name: str, value: object) -> None:
        self.data[name] = self._tools.in_place_of(value) if name == "dispatch" else value


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, importer: Importer) -> None:
        super().__init__(name, path)
        self._importer = importer

    def exec_module(self, module: ModuleType) -> None:
        self._importer.modules.append(module)
        code = self.source_to_code(self.get_data(self.path), self.path)
        names = _TopLevel(module, self._importer.tools)
        try:
            exec(code, vars(module), names)
        finally:
            if "dispatch" in names:  # `global dispatch` and `globals()` bind it without going through `names`.
                names["dispatch"] = names["dispatch"]


class Importer:
    def __init__(self, tools: Tools) -> None:
        self.tools = tools
        self.modules: list[ModuleType] = []

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        if spec and spec.origin and isinstance(spec.loader, SourceFileLoader) and is_users(spec.origin):
            spec.loader = _Loader(name, spec.origin, self)
        return spec

    def load(self, file: str) -> ModuleType:
        path = Path(file).resolve()
        name = _prepare_imports(path)
        sys.argv = [file]
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
        vars(builtins)["dispatch"] = self.tools.dispatch

        spec = spec_from_file_location(name, path, loader=_Loader(name, str(path), self))
        assert spec and spec.loader
        module = sys.modules[name] = module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException as error:
            if not (_ends_a_script(error) and _defined_everything(path, error)):
                advice = _SCRIPT_ADVICE if isinstance(error, SystemExit) or _ends_a_script(error) else ""
                raise Unfit(f"cannot be loaded:\n{users_traceback(error)}{advice}") from None
        vars(module).setdefault("dispatch", self.tools.dispatch)
        return module


def _prepare_imports(path: Path) -> str:
    """Lets the file find what it would find as a script, or as a member of its package. Gives its module's name."""
    root = next((folder for folder in path.parents if not (folder / "__init__.py").is_file()), path.parent)
    sys.path[0] = str(root)
    sys.path += [str(path.parent), os.getcwd()]
    # A file such as queue.py comes before the standard module that the client has imported.
    for other in root.glob("[!_]*.py"):
        if other != path:
            sys.modules.pop(other.stem, None)
    name = ".".join([*path.parent.relative_to(root).parts, path.stem.replace(".", "_")])
    return f"{name}_under_test" if name in sys.modules else name


def _ends_a_script(error: BaseException) -> bool:
    """Whether this is a clean exit, or the end of the input that a script tried to read."""
    if isinstance(error, SystemExit):
        return not error.code
    return isinstance(error, EOFError) or (isinstance(error, json.JSONDecodeError) and not error.doc)


def _defined_everything(path: Path, error: BaseException) -> bool:
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == str(path)]
    definitions = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
    statements = ast.parse(path.read_bytes()).body
    return all(each.lineno < lines[0] for each in statements if isinstance(each, definitions))
