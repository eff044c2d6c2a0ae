"""Faults of known class, injected into correct programs for labels.py and pymeta.py.

Nothing here comes from the product's mutations or diagnosis. The product's sandbox is used only to
check that a fault, alone, fails in the way that its class says.
"""

import random
import re
import warnings
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from repairer import load_assignment
from repairer.engine.engine import Engine
from repairer.engine.options import Options

EXCEPTIONS = {
    "TabError": "tab", "IndentationError": "indentation", "SyntaxError": "syntax",
    "UnboundLocalError": "unbound_local", "NameError": "name", "TypeError": "type",
    "KeyError": "key", "IndexError": "index", "EOFError": "eof", "ValueError": "value",
    "RecursionError": "recursion",
}  # fmt: skip
TRIES_PER_CLASS = 6
STEPS = 200_000

# For each class: a pattern within one line of code, and what takes its place.
SLIPS = {
    "syntax": [(r":$", ""), (r"\)$", ""), (r"(?<=if )(.*?)==", r"\1="), (r"(['\"])\)$", ")")],
    "indentation": [(r"^", "  "), (r"^ {4}", ""), (r"^\t", "")],
    "tab": [(r"^ {8}", "\t"), (r"^ {4}", "\t"), (r"^\t", " " * 8)],
    "name": [(r"(?<=[(\[ =,])([a-z])([a-z_]{2,})\b", r"\2\1"), (r"\b(print|len|range)\(", r"\1t(")],
    "type": [
        (r"\b(?:int|float)\((input\(\))\)", r"\1"),
        (r"range\(len\((\w+)\)\)", r"range(\1)"),
        (r"(\w)\[(\w+)\]", r"\1(\2)"),
        (r"\bstr\((\w+)\)", r"\1"),
    ],
    "unbound_local": [(r"^(\s+)\w+ ?= ?(0|\[\]|\(\)|True|False)$", r"\1pass")],
    "key": [
        (r"\.get\((\w+), ?0\)", r"[\1]"), (r" not in ", " in "), (r"(if \S+) in ", r"\1 not in "),
    ],
    "index": [(r"len\((\w+)\)\):", r"len(\1)+1):"), (r"\[([ij])\]", r"[\1+1]"), (r"\[1\]", "[2]")],
    "eof": [(r"input\(\)", "input() + input()")],
    "recursion": [(r"(\w+\([^()]*\w)\[1:\]", r"\1[0:]"), (r"(\w+\(\w+) ?(//|-) ?\d+\)", r"\1)")],
    "value": [(r"float\(input", "int(input"), (r"split\((.),(.)\)", r"split(\1;\2)")],
    "other": [(r"\.(append|lower|split|remove|format)\(", r".\1s("), (r"([/%] ?)\d+", r"\g<1>0")],
    "logic": [
        (r"<=", "<"), (r" < ", " > "), (r">=", ">"), (r"==", "!="), (r"\+=", "-="),
        (r"= ?0$", "= 1"), (r"\bTrue\b", "False"), (r" and ", " or "), (r"\*\* ?3", "**2"),
        (r" is ", " was "),
    ],
}  # fmt: skip


class Faulty(NamedTuple):
    assignment: str
    program: str
    source: str
    labels: list[str]  # those injected


def open_engine(assignment: Path, **options) -> Engine:
    parts = {"statement": assignment / "statement.txt", "reference": assignment / "reference.py"}
    return Engine(load_assignment(tests=assignment / "tests", **parts), Options(**options))


def observed(engine: Engine, source: str) -> str:
    """The one label that a judge would give."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            compile(source, "student", "exec")
    except SyntaxError as error:
        return EXCEPTIONS[type(error).__name__]
    cases = engine.prepared.assignment.suite.cases
    (verdict,) = engine.prepared.runner().screen([source], cases, steps=STEPS)
    for outcome in verdict.outcomes:
        if outcome.result == "raised":
            return EXCEPTIONS.get(outcome.failure.classes[0], "other")
    return "none" if verdict.passed else "logic"


def slips(lines: list[str], label: str) -> Iterator[tuple[int, str]]:
    for index, line in enumerate(lines):
        for pattern, replacement in SLIPS[label] if line.strip() and "#" not in line else ():
            for found in re.finditer(pattern, line):
                yield index, line[: found.start()] + found.expand(replacement) + line[found.end() :]


def inject(engine: Engine, source: str, count: int, rng: random.Random) -> tuple[str, list[str]]:
    """Up to `count` faults, of different classes and on different lines."""
    lines = [line.rstrip() for line in source.split("\n")]
    chosen: dict[int, str] = {}
    labels: list[str] = []
    for label in rng.sample(list(SLIPS), len(SLIPS)):
        options = [slip for slip in slips(lines, label) if slip[0] not in chosen]
        for index, line in rng.sample(options, min(len(options), TRIES_PER_CLASS)):
            alone = "\n".join([*lines[:index], line, *lines[index + 1 :]])
            if len(labels) < count and observed(engine, alone) == label:
                chosen[index] = line
                labels.append(label)
                break
    return "\n".join(chosen.get(index, line) for index, line in enumerate(lines)), labels


def sample(corpus: Path, size: int, seed: int) -> dict[Path, list[Path]]:
    """Correct programs, taken from each assignment in turn so that none crowds out the rest."""
    rng = random.Random(seed)
    folders = sorted(corpus.glob("**/correct"))
    piles = [rng.sample(found, len(found)) for found in (sorted(f.glob("*.py")) for f in folders)]
    chosen: dict[Path, list[Path]] = {}
    for program in [one for turn in zip_longest(*piles) for one in turn if one][:size]:
        chosen.setdefault(program.parent.parent, []).append(program)
    return chosen


def faulty_programs(
    corpus: Path, size: int, seed: int, counts: tuple[int, ...], **options
) -> Iterator[tuple[Engine, Faulty]]:
    """Programs that turn out not to be correct, or that take no fault, are left out."""
    for assignment, programs in sample(corpus, size, seed).items():
        with open_engine(assignment, **options) as engine:
            for program in programs:
                rng = random.Random(f"{seed} {assignment.name} {program.name}")
                source, count = program.read_text(), rng.choice(counts)
                if observed(engine, source) == "none":
                    source, labels = inject(engine, source, count, rng)
                    if labels or not count:
                        yield engine, Faulty(assignment.name, program.name, source, labels)
