"""Draws inputs. This is the child process of `inputs.py`, and alone imports hypothesis."""

import contextlib
import json
import random
import sys
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import hypothesis
from hypothesis import strategies as st

from repairer.core.errors import InputError
from repairer.oracle.forms import Form, read_input
from repairer.oracle.shapes.base import LIBERTIES, Context, Dice, Misfit, Shape

_POOL = 900
_FROM_HYPOTHESIS = 60  # each costs about as much as twenty from the seeded generator
_FROM_STRATEGY = 400
_PER_LIBERTY = 40
_MOST_EXAMPLES = 60
_LONGEST_EXAMPLE = 2000
_STRATEGY_FILE = "strategy"
_YES_OR_NO = frozenset({"true", "false", "yes", "no"})

Row = tuple[str, str, str | None]  # kind, given and liberty


def main() -> None:
    request = json.loads(Path("request.json").read_bytes())
    # Hypothesis mixes in the constants of every local module that it finds loaded.
    for name in [name for name in sys.modules if name.partition(".")[0] == "repairer"]:
        del sys.modules[name]
    try:
        reply: dict[str, object] = {"inputs": draw_inputs(**request)}
    except InputError as error:
        reply = {"error": str(error)}
    Path("reply.json").write_text(json.dumps(reply), encoding="ascii")


def draw_inputs(
    examples: list[list[str]],
    strategy: str | None,
    seed: int,
    numbers: list[float],
    words: list[str],
) -> list[Row]:
    supplied = _from_strategy(strategy, seed) if strategy is not None else []
    covered = {form.function for form, _ in supplied}
    groups: dict[Form, list[Any]] = {}
    known = set()
    answers: dict[Form, set[str]] = {}
    for kind, given, expected in sorted(examples, key=lambda example: len(example[1])):
        if found := read_input(kind, given):
            form, value = found
            known.add(form.spell(value))
            answers.setdefault(form, set()).add(expected.strip().lower())
            if form.function not in covered and len(given) <= _LONGEST_EXAMPLE:
                groups.setdefault(form, []).append(value)
    rows: list[Row] = [(form.kind, given, None) for form, given in supplied]
    for form, values in groups.items():
        context = Context(tuple(numbers), frozenset(words), answers[form] <= _YES_OR_NO)
        spread = values[:: -(-len(values) // _MOST_EXAMPLES)]
        rows += _from_examples(form, spread, context, seed, len(groups))
    unique: dict[str, Row] = {}
    for row in rows:
        unique.setdefault(row[1], row)
    return [row for given, row in unique.items() if given not in known]


def _from_examples(
    form: Form, examples: list[Any], context: Context, seed: int, forms: int
) -> Iterator[Row]:
    shape = form.shape(examples, context)
    dice = Dice(random.Random(seed).randrange)
    fresh = _sample(_strategy_of(shape), max(5, _FROM_HYPOTHESIS // forms), seed)
    values = [value for drawn in fresh for value in drawn]
    values += _vary(shape, examples, dice, max(30, _POOL // forms) - len(values))
    yield from ((form.kind, form.spell(value), None) for value in values)
    for liberty in LIBERTIES:
        freer = form.shape(examples, replace(context, liberty=liberty))
        if freer != shape:
            values = _vary(freer, examples, dice, max(10, _PER_LIBERTY // forms))
            yield from ((form.kind, form.spell(value), liberty) for value in values)


def _vary(shape: Shape, examples: Sequence[Any], dice: Dice, count: int) -> list[Any]:
    """Half are fresh. Half are a step or three from an example, where rare answers are likelier."""
    found: dict[str, Any] = {}
    for _ in range(3 * count):
        if len(found) >= count:
            break
        with contextlib.suppress(Misfit):
            if dice.chance(50):
                value = shape.draw(dice)
            else:
                value = dice.pick(examples)
                for _ in range(dice.pick((1, 1, 2, 3))):
                    value = shape.nudge(value, dice)
            found[repr(value)] = value
    return list(found.values())


def _strategy_of(shape: Shape) -> st.SearchStrategy[list[Any]]:
    """Gives a list of one value, or of none for a misfit."""

    @st.composite
    def values(draw: st.DrawFn) -> list[Any]:
        try:
            return [shape.draw(Dice(lambda limit: draw(st.integers(0, limit - 1))))]
        except Misfit:
            return []

    return values()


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


def _from_strategy(source: str, seed: int) -> list[tuple[Form, str]]:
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


def _spelt(function: str | None, value: Any) -> tuple[Form, str]:
    if function is None:
        if not isinstance(value, str):
            raise InputError(f"`stdin` must give text, not {value!r}")
        return Form(), Form().spell(value.removesuffix("\n"))
    if not isinstance(value, tuple):
        raise InputError(f"`{function}` must be given a tuple of arguments, not {value!r}")
    form = Form(function, (None,) * len(value))
    if read_input("call", form.spell(value)) is None:
        raise InputError(f"`{function}` must be given literals, not {value!r}")
    return form, form.spell(value)
