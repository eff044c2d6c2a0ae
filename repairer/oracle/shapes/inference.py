"""From examples to the shape that they share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from repairer.oracle.shapes.base import (
    Category,
    Context,
    OneOf,
    Random,
    Rejected,
    Shape,
    distinct,
    is_number,
)
from repairer.oracle.shapes.containers import infer_collection, items_of
from repairer.oracle.shapes.layouts import PLAIN, Layout, Separated
from repairer.oracle.shapes.multiline import infer_layout, outline
from repairer.oracle.shapes.numbers import infer_number
from repairer.oracle.shapes.records import Keyed, Record, slots
from repairer.oracle.shapes.relations import infer_relations
from repairer.oracle.shapes.texts import infer_text, is_category


@dataclass(frozen=True)
class Written(Shape):
    """Text that spells out a value of another shape."""

    layout: Layout
    content: Shape

    def draw(self, random: Random) -> str:
        return self.layout.write(self.content.draw(random), random)

    def mutate(self, value: str, random: Random) -> str:
        try:
            content = self.layout.read(value)
        except (ValueError, SyntaxError):  # borrowed from another field, with another layout
            raise Rejected from None
        return self.layout.write(self.content.mutate(content, random), random)


def infer(values: Sequence[Any], context: Context) -> Shape:
    if len({_family(value) for value in values}) > 1:
        return _one_of(values, _family, context)
    family = _family(values[0])
    if family == "number":
        return infer_number(values, context)
    if family == "str":
        return _string(values, context)
    if family == "bool":
        return Category((False, True))
    if family in ("sequence", "set", "dict") and any(values):
        return _container(values, context)
    return Category(tuple(distinct(values)))


def infer_record(values: Sequence[Sequence[Any]], context: Context) -> Record:
    types = tuple(dict.fromkeys(type(value) for value in values))
    values = distinct(values)
    record = Record(types, tuple(infer(column, context) for column in zip(*values, strict=True)))
    return replace(record, relations=infer_relations(list(slots(record)), values, context))


def infer_stdin(texts: Sequence[str], context: Context) -> Shape:
    """Unlike a string argument, a whole input is taken apart even where examples repeat."""
    return _written(distinct(texts), context)


def _family(value: object) -> str:
    if is_number(value):
        return "number"
    return "sequence" if isinstance(value, list | tuple) else type(value).__name__


def _line_count(text: str) -> int:
    return text.count("\n") + 1


def _one_of(values: Sequence[Any], kind_of: Callable[[Any], object], context: Context) -> Shape:
    seen = tuple(map(kind_of, values))
    variants = {
        kind: infer([value for value in values if kind_of(value) == kind], context)
        for kind in dict.fromkeys(seen)
    }
    return OneOf(kind_of, variants, seen)


def _string(texts: Sequence[str], context: Context) -> Shape:
    if is_category(texts, context) and not any(c.isdigit() for c in "".join(texts)):
        return infer_text(texts, context)
    return _written(texts, context)


def _written(texts: Sequence[str], context: Context) -> Shape:
    layout = infer_layout(texts)
    if layout is None:
        return _one_of(texts, _line_count, context)
    if layout is PLAIN:
        if len({outline(text) for text in texts}) > 1:
            return _one_of(texts, outline, context)
        return infer_text(texts, context)
    contents = [layout.read(text) for text in texts]
    if isinstance(layout, Separated) and layout.repeats:
        return Written(layout, _collection(contents, context))
    if isinstance(layout, Separated) or "\n" in "".join(texts):
        return Written(layout, infer_record(contents, context))
    return Written(layout, infer(contents, context))


def _container(values: Sequence[Any], context: Context) -> Shape:
    if isinstance(values[0], dict):
        keys = tuple(values[0])
        if len(values) > 1 and all(value.keys() == values[0].keys() for value in values):
            rows = [tuple(value[key] for key in keys) for value in values]
            return Keyed(keys, infer_record(rows, context))
    elif not isinstance(values[0], set) and _are_records(values):
        return infer_record(values, context)
    return _collection(values, context)


def _are_records(values: Sequence[Sequence[Any]]) -> bool:
    """Of one length, and either short tuples or with a type of their own in each position."""
    if len({len(value) for value in values}) > 1:
        return False
    outlines = {tuple(map(_family, value)) for value in values}
    if len(outlines) == 1 and len(set(*outlines)) > 1:
        return True
    short = len(values[0]) <= 3 or len(distinct(values)) >= 4
    return short and all(isinstance(value, tuple) for value in values)


def _collection(values: Sequence[Any], context: Context) -> Shape:
    items = [item for value in distinct(values) for item in items_of(value)]
    if context.edge == "negative" and not all(map(is_number, items)):
        context = replace(context, edge=None)  # a field of a table is an age, a price or a day
    inner = replace(context, edge=None) if context.edge == "empty" else context
    item = (infer_record if isinstance(values[0], dict) else infer)(items, inner)
    if isinstance(item, Record):
        return infer_collection(values, item, range(len(item.fields)), context)
    return infer_collection(values, item, item.keys if isinstance(item, Keyed) else (), context)
