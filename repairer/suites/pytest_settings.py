"""The settings of a course's pytest that could change a verdict, from whichever file has them."""

import configparser
import os
import re
import shlex
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from repairer.core.errors import InputError
from repairer.source.decoding import decode

FILE_NAME = "pytest.ini"

# In pytest's order, each with the section that makes it pytest's. The first four need none.
_FILES = (
    ("pytest.toml", "pytest"),
    (".pytest.toml", "pytest"),
    ("pytest.ini", "pytest"),
    (".pytest.ini", "pytest"),
    ("pyproject.toml", "tool.pytest"),
    ("tox.ini", "pytest"),
    ("setup.cfg", "tool:pytest"),
)
_NAMING = ("python_classes", "python_functions")
_RUNNING = (
    "filterwarnings", "usefixtures", "xfail_strict", "strict_xfail", "empty_parameter_set_mark",
    "asyncio_mode", "anyio_mode", "required_plugins",
)  # fmt: skip
# The other options only report, or spread the work.
_OPTIONS = ("-m", "-k", "-W", "-p", "--deselect", "--import-mode", "--asyncio-mode")
_SELECTING = ("-m", "-k", "--deselect")


@dataclass(frozen=True)
class PytestSettings:
    folder: Path
    values: Mapping[str, list[str]] = field(default_factory=dict)

    def get(self, key: str) -> list[str]:
        return self.values.get(key, [])

    def options(self, code: str) -> list[tuple[str, str]]:
        """Those of `addopts` that bear on tests with this text."""
        return [pair for pair in _pairs(self.get("addopts")) if _bears_on(*pair, code)]

    @property
    def names_tests_otherwise(self) -> bool:
        usual = {"python_classes": ["Test"], "python_functions": ["test"]}
        patterns = {key: [each.rstrip("*_") for each in self.get(key)] for key in _NAMING}
        return any(found and found != usual[key] for key, found in patterns.items())

    def selects(self, code: str) -> bool:
        return any(option in _SELECTING for option, _ in self.options(code))

    def changes_runs(self, code: str) -> bool:
        options = any(option in ("-W", "-p") for option, _ in self.options(code))
        strict = any(entry.startswith("error") for entry in self.get("filterwarnings"))
        return options or strict or bool(self.get("usefixtures"))

    def as_file(self, top: Path, code: str) -> bytes:
        """For a sandbox whose folder stands for `top`. Empty where nothing is set."""
        paths = [os.path.relpath(self.folder / entry, top) for entry in self.get("pythonpath")]
        options = [word for pair in self.options(code) for word in pair]
        found = {key: "\n  ".join(self.get(key)) for key in (*_NAMING, *_RUNNING)}
        found["pythonpath"] = shlex.join(
            path for path in paths if (top / path).is_dir() and ".." not in path
        )
        found["addopts"] = shlex.join(options)
        lines = [f"{key} = {value}\n" for key, value in found.items() if value]
        return "".join(["[pytest]\n", *lines]).encode() if lines else b""


def read_settings(folder: Path) -> PytestSettings | None:
    """None if no file in this folder configures pytest."""
    for name, section in _FILES:
        path = folder / name
        if not os.path.isfile(path):
            continue
        is_own = "pytest" in name
        try:
            text = decode(path.read_bytes()).text
            if is_own or f"[{section}" in text:
                read = _read_toml if name.endswith(".toml") else _read_ini
                values = read(text, section)
                return PytestSettings(folder, {k: _as_list(k, v) for k, v in values.items()})
        except OSError as error:
            raise InputError(f"{path}: {error.strerror}") from None
        except (ValueError, configparser.Error, RecursionError) as error:
            raise InputError(f"{path}: {str(error).splitlines()[0]}") from None
    return None


def _read_toml(text: str, section: str) -> Mapping[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    table = tomllib.loads(text)
    for key in section.split("."):
        table = table.get(key, {})
    return dict(table.get("ini_options", table))


def _read_ini(text: str, section: str) -> Mapping[str, Any]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(text)
    return dict(parser[section]) if section in parser else {}


def _as_list(key: str, value: Any) -> list[str]:
    if isinstance(value, list):
        return [str(item) for item in value]
    if key in ("addopts", "pythonpath", "python_files", "usefixtures", *_NAMING):
        return shlex.split(str(value))
    return [line.strip() for line in str(value).splitlines() if line.strip()]


def _pairs(arguments: list[str]) -> Iterator[tuple[str, str]]:
    words = iter(arguments)
    for word in words:
        option = word.partition("=")[0] if word.startswith("--") else word[:2]
        if option in _OPTIONS:
            yield option, word[len(option) :].removeprefix("=") or next(words, "")


def _bears_on(option: str, value: str, code: str) -> bool:
    if option == "-p":
        return not value.startswith("no:")
    if option == "-m" and re.fullmatch(r"not \w+(?: and not \w+)*", value):
        marks = re.findall(r"not (\w+)", value)
        return "add_marker" in code or any(f"mark.{name}" in code for name in marks)
    return True
