"""Draws inputs from what a statement specifies, or else from the shape that the examples share."""

import contextlib
import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace
from typing import Any

from repairer.core.deadline import NEVER, Deadline
from repairer.oracle.forms import Form, literal, read_input
from repairer.oracle.invariants import Invariants
from repairer.oracle.shapes.base import EDGES, Context, Random, Rejected, Shape
from repairer.oracle.shapes.containers import Collection
from repairer.oracle.shapes.records import Record, slots
from repairer.oracle.shapes.relations import Alike
from repairer.oracle.statement.prose import Prose, read_prose
from repairer.oracle.statement.specification import specification_of
from repairer.oracle.to_cases import UNCHECKED, Input

_POOL = 720  # three times what is kept, so that rare paths and answers turn up
_SPECIFIED_POOL = 400  # every one of these is fair, and each costs more to draw and to run
_PER_EDGE = 40
_MOST_EXAMPLES = 60
_LONGEST_EXAMPLE = 2000
_YES_OR_NO = frozenset({"true", "false", "yes", "no"})

Example = tuple[str, str, str]  # a test's kind, input and expected result


def draw_inputs(
    examples: Sequence[Example],
    statement: str,
    seed: int,
    context: Context,
    without: Container[str] = (),
    deadline: Deadline = NEVER,
) -> list[Input]:
    """None is an example. `without` names functions to pass over, with "" for stdin."""
    prose = read_prose(statement)
    context = replace(context, ranges=prose.ranges, excluded=prose.excluded)
    groups: dict[Form, list[Any]] = {}
    known = set()
    answers: dict[Form, list[tuple[Any, str]]] = {}
    for kind, given, expected in sorted(examples, key=lambda example: len(example[1])):
        if found := read_input(kind, given):
            form, value = found
            known.add(form.spell(value))
            answers.setdefault(form, []).append((value, expected.strip().lower()))
            if (form.function or "") not in without and len(given) <= _LONGEST_EXAMPLE:
                groups.setdefault(form, []).append(value)
    unique: dict[str, Input] = {}
    for form, values in groups.items():
        deadline.check()
        spread, random = values[:: -(-len(values) // _MOST_EXAMPLES)], Random(seed)
        if form.function is None and (stated := specification_of(statement, spread)):
            edge = None if stated.is_complete and not prose.several_answers else UNCHECKED
            texts = _vary(stated, spread, random, _SPECIFIED_POOL)
            drawn = [Input("stdin", form.spell(text), edge) for text in texts]
        else:
            own = replace(
                context,
                predicate={answer for _, answer in answers[form]} <= _YES_OR_NO,
                positional=all(_is_position(*pair) for pair in answers[form]),
            )
            drawn = list(_inferred(form, spread, own, prose, random, len(groups)))
        for each in drawn:
            unique.setdefault(each.given, each)
    return [each for given, each in unique.items() if given not in known]


def _is_position(arguments: Any, answer: str) -> bool:
    lengths = [len(one) for one in arguments if isinstance(one, list | tuple)]
    is_within = answer.isdecimal() and len(answer) < 9 and int(answer) < max(lengths, default=0)
    return is_within or answer in ("-1", "none")


def _inferred(
    form: Form, examples: list[Any], context: Context, prose: Prose, random: Random, forms: int
) -> Iterator[Input]:
    shape = form.shape(examples, context)
    values = _vary(shape, examples, random, max(30, _POOL // forms))
    is_stdin = form.function is None
    invariants = Invariants.of(examples if is_stdin else [])
    # A list of constraints that we could not tie to the input may rule out any of it.
    is_tied = prose.is_one_range and all("\n" not in form.spell(one).strip() for one in examples)
    is_open = not prose.several_answers and not (is_stdin and prose.has_constraints and not is_tied)
    for value in values:
        is_fair = is_open and invariants.hold_for(value)
        yield Input(form.kind, form.spell(value), None if is_fair else UNCHECKED)
    count = max(10, _PER_EDGE // forms)
    parts = (slot.shape for slot in slots(shape))
    is_searched = context.positional or any(isinstance(p, Collection) and p.order for p in parts)
    for edge in (edge for edge in EDGES if is_open and edge not in prose.excluded):
        if edge == "blanks":
            found = [_padded(value, shape, random) for value in values[:count]]
        elif (freer := form.shape(examples, replace(context, edge=edge))) != shape:
            found = _vary(freer, examples, random, count)
        else:
            continue
        is_moot = edge == "unsorted" or (edge == "ties" and is_searched)
        yield from (Input(form.kind, form.spell(value), edge, is_moot) for value in found)


def _vary(shape: Shape, examples: Sequence[Any], random: Random, count: int) -> list[Any]:
    """Half are fresh. Half are a step or three from an example, where rare answers are likelier."""
    found: dict[str, Any] = {}
    for _ in range(2 * count):
        if len(found) >= count:
            break
        with contextlib.suppress(Rejected):
            if random.chance(50):
                value = shape.draw(random)
            else:
                value = random.pick(examples)
                for _ in range(random.pick((1, 1, 2, 3))):
                    value = shape.mutate(value, random)
            found[literal(value)] = value
    return list(found.values())


def _padded(value: Any, shape: Shape, random: Random) -> Any:
    """A line of text with blanks at its ends, or beside a blank or a comma within it."""
    if isinstance(shape, Record) and all(isinstance(one, Alike) for one in shape.relations):
        return tuple(map(_padded, value, shape.fields, [random] * len(value)))
    is_free_text = isinstance(value, str) and not shape.is_closed
    if not is_free_text or "\n" in value or not re.search("[A-Za-z]", value):
        return value
    return re.sub(r"^|$|(?<=[ ,])|(?=,)", lambda _: " " * random.chance(40), value)
