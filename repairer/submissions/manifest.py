"""`assignment.toml`: where an assignment's parts are, how to compare output, and its rules."""

import difflib
import os
import re
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from repairer.core.assignment import Rules
from repairer.core.errors import InputError
from repairer.core.hints import HintSettings, Wording
from repairer.core.suite import Comparison, Prompts
from repairer.submissions.files import read_text

FILE_NAME = "assignment.toml"

_PATHS = ("tests", "statement", "reference", "peers", "history", "strategy")

# What a value must be, in words and as a test.
_Kind = tuple[str, Callable[[Any], bool]]
TEXT: _Kind = ("text in quotes", lambda value: isinstance(value, str) and value.isprintable())
_AMOUNT: _Kind = ("a number, 0 or more", lambda value: type(value) in (int, float) and value >= 0)
_SECONDS: _Kind = (
    "a number above 0, and at most 600",
    lambda value: type(value) in (int, float) and 0 < value <= 600,
)
_LIST: _Kind = (
    "a list of quoted texts",
    lambda value: isinstance(value, list) and all(isinstance(item, str) for item in value),
)
_MODULE: _Kind = (
    "a name that Python can import, with no .py",
    lambda value: (
        isinstance(value, str)
        and all(map(str.isidentifier, value.split(".")))
        and not value.endswith(".py")
    ),
)
_TABLE: _Kind = ("a table", lambda value: isinstance(value, dict))
_SWITCH: _Kind = ("true or false", lambda value: isinstance(value, bool))
_PROSE: _Kind = ("text in quotes", lambda value: isinstance(value, str))
_WORDING = {"question": _PROSE, "idea": _PROSE, "off": _SWITCH}


def _one_of(choices: tuple[str, ...]) -> _Kind:
    return f"one of {', '.join(choices)}", lambda value: value in choices


_SETTINGS = {
    "module": _MODULE,
    "comparison": _one_of(get_args(Comparison)),
    "prompts": _one_of(get_args(Prompts)),
    "tolerance": _AMOUNT,
    "seconds": _SECONDS,
    "hidden": _LIST,
    "visible": _LIST,
}
_KEYS = {**dict.fromkeys(_PATHS, TEXT), **_SETTINGS, "rules": _TABLE, "hints": _TABLE}
_RULES = dict.fromkeys(
    ("banned_names", "banned_imports", "protected_lines", "supplied_files"), _LIST
)


@dataclass(frozen=True)
class Manifest:
    paths: Mapping[str, Path] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)  # for reading the tests
    rules: Rules = field(default_factory=Rules)
    hints: HintSettings = field(default_factory=HintSettings)


def read_manifest(folder: Path) -> Manifest:
    """Paths in the file are relative to it. `folder` may also be the file itself."""
    path = folder if os.path.isfile(folder) else folder / FILE_NAME
    table = parse_toml(path)
    check_keys(path, table, _KEYS)
    rules = table.get("rules", {})
    check_keys(path, rules, _RULES)
    return Manifest(
        {key: path.parent / portable(table[key]) for key in _PATHS if table.get(key)},
        {key: table[key] for key in _SETTINGS if key in table},
        Rules(
            frozenset(rules.get("banned_names", ())),
            frozenset(rules.get("banned_imports", ())),
            tuple(rules.get("protected_lines", ())),
            tuple(map(portable, rules.get("supplied_files", ()))),
        ),
        _read_hints(path, table.get("hints", {})),
    )


def _read_hints(path: Path, table: dict[str, Any]) -> HintSettings:
    if not table:
        return HintSettings()
    from repairer.mistakes import KINDS

    check_keys(path, table, {"show_generated_inputs": _SWITCH, **dict.fromkeys(KINDS, _TABLE)})
    wording = []
    for name, own in table.items():
        if name in KINDS:
            check_keys(path, own, _WORDING)
            texts = (" ".join(own.get(key, "").split()) for key in ("question", "idea"))
            wording.append(Wording(name, next(texts), next(texts), own.get("off", False)))
    return HintSettings(table.get("show_generated_inputs", False), tuple(wording))


def parse_toml(path: Path) -> dict[str, Any]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        # Quoting the line shows up a no-break space or a curly quote.
        found = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(found[1]) - 1] if found else ""
        quoted = line and f": {line[:80]!a}"
        raise InputError(f"{path}: is not valid TOML: {error}{quoted}") from None


def portable(path: str) -> str:
    """The file may have been written on Windows."""
    return os.path.expanduser(path.replace("\\", "/"))


def check_keys(path: Path, table: Mapping[str, Any], kinds: Mapping[str, _Kind]) -> None:
    for key, value in table.items():
        if key not in kinds:
            raise InputError(f"{path}: unknown key {key!r}. {_suggest(key, kinds)}")
        words, fits = kinds[key]
        if not fits(value):
            raise InputError(f"{path}: {key} must be {words}, not {value!r:.80}")


def _suggest(key: str, kinds: Mapping[str, _Kind]) -> str:
    if key in _RULES:
        return "It belongs under [rules]."
    if key in _KEYS:
        return "It belongs above [rules]."
    if close := difflib.get_close_matches(key.lower(), kinds, n=1):
        return f"Did you mean {close[0]!r}?"
    return f"The keys are {', '.join(kinds)}."
