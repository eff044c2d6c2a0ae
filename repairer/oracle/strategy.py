"""Draws from an instructor's strategies. This is a child process, and alone imports hypothesis."""

import json
import sys
import traceback
from pathlib import Path
from typing import Any

import hypothesis
from hypothesis import strategies as st

from repairer.core.errors import InputError
from repairer.oracle.forms import Form, read_input

_FROM_STRATEGY = 400
_STRATEGY_FILE = "strategy"


def main() -> None:
    request = json.loads(Path("request.json").read_bytes())
    # Hypothesis mixes in the constants of every local module that it finds loaded.
    for name in [name for name in sys.modules if name.partition(".")[0] == "repairer"]:
        del sys.modules[name]
    try:
        reply: dict[str, object] = {"inputs": draw_from_strategy(**request)}
    except InputError as error:
        reply = {"error": str(error)}
    Path("reply.json").write_text(json.dumps(reply), encoding="ascii")


def _sample(strategy: st.SearchStrategy[Any], count: int, seed: int) -> list[Any]:
    drawn: list[Any] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def collect(value: Any) -> None:
        drawn.append(value)

    collect()
    return drawn


def draw_from_strategy(source: str, seed: int) -> list[tuple[str, str]]:
    """The kind and the text of each input."""
    try:
        names: dict[str, Any] = {"__name__": _STRATEGY_FILE}
        exec(compile(source, _STRATEGY_FILE, "exec", dont_inherit=True), names)
        strategies = _declared(names)
        count = max(30, _FROM_STRATEGY // len(strategies))
        return [
            _spelt(function, value)
            for function, strategy in strategies.items()
            for value in _sample(strategy, count, seed)
        ]
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == _STRATEGY_FILE]
        where = f"line {lines[-1]}: " if lines else ""
        raise InputError(f"{where}{type(error).__name__}: {error}") from error


def _declared(names: dict[str, Any]) -> dict[str | None, st.SearchStrategy[Any]]:
    calls = names.get("calls", {})
    if not isinstance(calls, dict) or not all(
        isinstance(name, str) and all(map(str.isidentifier, name.split("."))) for name in calls
    ):
        raise InputError("`calls` must be a dict from function names to strategies")
    strategies = {**calls, **({None: names["stdin"]} if "stdin" in names else {})}
    if not strategies:
        raise InputError("it defines neither `stdin` nor `calls`")
    for function, strategy in strategies.items():
        if not isinstance(strategy, st.SearchStrategy):
            raise InputError(f"what it gives for `{function or 'stdin'}` is not a strategy")
    return strategies


def _spelt(function: str | None, value: Any) -> tuple[str, str]:
    if function is None:
        if not isinstance(value, str):
            raise InputError(f"`stdin` must give text, not {value!r}")
        return "stdin", Form().spell(value.removesuffix("\n"))
    if not isinstance(value, tuple):
        raise InputError(f"`{function}` must be given a tuple of arguments, not {value!r}")
    form = Form(function, (None,) * len(value))
    if read_input("call", form.spell(value)) is None:
        raise InputError(f"`{function}` must be given literals, not {value!r}")
    return "call", form.spell(value)
