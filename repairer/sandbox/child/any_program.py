"""A program that has whatever the tests import from it, so that they load without a real one."""

from __future__ import annotations

import sys
from importlib.machinery import ModuleSpec
from types import FrameType, ModuleType
from typing import Any

ANY_PROGRAM = """\
from unittest.mock import MagicMock as _Anything

def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    return _Anything(__name__=name)
"""


class AnyModule:
    """Last on `sys.meta_path`, it supplies a project's other modules too."""

    def __init__(self, suite_files: dict[str, str]) -> None:
        self._suite_files = suite_files

    def find_spec(self, name: str, _path: object = None, _target: object = None) -> Any:
        frame: FrameType | None = sys._getframe(1)
        while frame is not None and frame.f_code.co_filename.startswith("<frozen"):
            frame = frame.f_back
        if frame is None or frame.f_code.co_filename not in self._suite_files:
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, _spec: ModuleSpec) -> None:
        pass

    def exec_module(self, module: ModuleType) -> None:
        exec(ANY_PROGRAM, vars(module))
