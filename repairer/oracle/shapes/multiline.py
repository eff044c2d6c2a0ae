"""How a value is written on several lines: single lines, counted blocks and sentinels."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from repairer.oracle.shapes.base import Random
from repairer.oracle.shapes.layouts import Layout, infer_line, is_numeral

_MOST_PARTS = 7


@dataclass(frozen=True)
class Block:
    """A run of items. With no `count`, it takes all but the last `spare` lines."""

    count: tuple[int, int] | None = None  # which earlier part announces it, and which number there
    height: int = 1  # lines to an item
    spare: int = 0


Parts = tuple[Block | None, ...]  # None is a single line


@dataclass(frozen=True)
class Lines(Layout):
    plan: Parts
    layouts: tuple[Layout, ...]

    def read(self, text: str) -> Any:
        parts, _ = _cut(text.split("\n"), self.plan) or ([], 0)
        return tuple(
            [layout.read(item) for item in part] if block else layout.read(part[0])
            for block, layout, part in zip(self.plan, self.layouts, parts, strict=True)
        )

    def write(self, value: Any, random: Random) -> str:
        return "\n".join(
            layout.write(item, random)
            for block, layout, part in zip(self.plan, self.layouts, value, strict=True)
            for item in (part if block else [part])
        )


def infer_layout(texts: Sequence[str]) -> Layout | None:
    """None where the texts have several lines but no plan in common."""
    pages = [text.split("\n") for text in texts]
    heights = set(map(len, pages))
    if heights <= {1}:
        return infer_line(texts)
    if len(heights) == 1:
        plan: Parts | None = (None,) * min(heights)
        if min(heights) > 2 and all(page[0].strip() == str(len(page) - 1) for page in pages):
            plan = (None, Block())
    else:
        plan = min(_counted_plans(pages, ()), key=len, default=None) or _open_plan(pages)
    if plan is None:
        return None
    cuts = [cut[0] for page in pages if (cut := _cut(page, plan))]
    columns = [[item for cut in cuts for item in cut[at]] for at in range(len(plan))]
    return Lines(plan, tuple(infer_layout(column) or Layout() for column in columns))


def outline(text: str) -> tuple[str, ...]:
    """Tells kinds of line apart: `add 3` from `quit`, or a number from a name."""
    words = ["0" if is_numeral(word) else "a" for word in text.split()]
    if "0" in words and words[0] == "a":
        return (text.split()[0], *words[1:])
    return tuple(dict.fromkeys(words)) or ("a",)


def _numbers(line: str) -> list[int]:
    words = re.split(r"[ ,]+", line.strip())
    return [int(word) for word in words] if all(map(str.isdecimal, words)) else []


def _cut(lines: list[str], plan: Parts) -> tuple[list[list[str]], int] | None:
    """The items of each part, and how many lines are left over; None if there are too few."""
    parts: list[list[str]] = []
    at = 0
    for block in plan:
        height, count = block.height if block else 1, 1
        if block and block.count:
            announced = _numbers(parts[block.count[0]][0])
            if len(announced) <= block.count[1]:
                return None
            count = announced[block.count[1]]
        elif block:
            count = len(lines) - at - block.spare
        end = at + height * count
        if not at <= end <= len(lines):
            return None
        parts.append(["\n".join(lines[row : row + height]) for row in range(at, end, height)])
        at = end
    return parts, len(lines) - at


def _counted_plans(pages: list[list[str]], plan: Parts) -> Iterator[Parts]:
    """Plans in which earlier numbers account for every line."""
    left = [cut[1] for page in pages if (cut := _cut(page, plan))]
    if len(left) < len(pages):
        return
    if not any(left):
        yield plan
    elif plan and plan[-1] and plan[-1].height == 1 and left.count(0) >= 0.7 * len(left):
        yield (*plan[:-1], Block())  # a few examples have more rows than they announce
    elif len(plan) < _MOST_PARTS:
        singles = [at for at, block in enumerate(plan) if block is None][-2:]
        if sum(block is not None for block in plan) < 2:
            for count in ((at, number) for at in singles for number in range(3)):
                for height in (1, 2, 3):
                    yield from _counted_plans(pages, (*plan, Block(count, height)))
        yield from _counted_plans(pages, (*plan, None))


def _open_plan(pages: list[list[str]]) -> Parts | None:
    """Lines of one kind, or commands, after any header and up to any sentinel."""
    spare = int(len({page[-1] for page in pages}) == 1)
    for header in range(min(3, min(map(len, pages)) - spare + 1)):
        body = [line for page in pages for line in page[header : len(page) - spare]]
        kinds = {outline(line) for line in body}
        if len(kinds) == 1 or not any(kind[0] == "0" for kind in kinds):
            return (*[None] * header, Block(spare=spare), *[None] * spare)
    return None
