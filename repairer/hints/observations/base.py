"""What an observation is, what it is made from, and how its code and values are worded."""

import ast
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from repairer.analysis.effects import changed_object
from repairer.core.suite import Case
from repairer.core.verdict import Outcome
from repairer.diagnosis.values import abridge, literal
from repairer.hints.recording import Call, Recording, Step, Value
from repairer.source.program import Located, Program

_LONGEST_CODE = 60
_LONGEST_VALUE = 60
_LONGEST_SERIES = 120
MOST_PASSES = 6
_INPUT = re.compile(r"\b(input|stdin|readline)\b")

_TYPES = {
    "int": "a whole number",
    "float": "a float",
    "str": "a string",
    "bool": "a Boolean",
    "dict": "a dictionary",
    "NoneType": "None",
    "builtin_function_or_method": "a function",
    "type": "a class",
}


class Weight(IntEnum):
    PLAIN = 0  # what happened, with nothing odd about it
    NOTABLE = 1  # right programs do this too
    SUSPECT = 2  # seldom meant, or bound up with the wrong result
    CERTAIN = 3  # nobody means this


class Observation(NamedTuple):
    """Something that the run did. Every text is true whatever the right patch may be."""

    node: Located  # where it happened
    prediction: str  # level 1 asks this
    facts: str  # level 2 shows these,
    question: str = ""  # and then asks this
    idea: str = ""  # level 3 asks this; if it is empty, what `mistake` has to ask
    mistake: str = ""  # which it proves if it is certain; otherwise it only lends its experiment
    weight: Weight = Weight.PLAIN
    related: tuple[Located, ...] = ()  # where else its cause may lie
    is_proof: bool = True  # of `mistake`, if it is certain. A crash mostly has other causes too
    is_placed: bool = True  # whether there is any reason to look at the line of `node`
    experiment: str | None = None  # in place of that of `mistake`
    cause: str = ""  # of a crash: `diagnose` tells it, and a ladder leaves it to be found
    contrast: str = ""  # level 1 asks this instead, beside a like test that passes
    is_thin: bool = False  # the run is too short to show much, so a longer test may do better
    observer: str = ""  # equal for one oddity in two runs, whatever its line and values

    @property
    def proves(self) -> bool:
        return self.weight == Weight.CERTAIN and self.is_proof and bool(self.mistake)

    @property
    def lines(self) -> set[int]:
        return {node.lineno for node in (self.node, *self.related)}


@dataclass(frozen=True)
class Run:
    """The student's program on one test that they may see."""

    recording: Recording
    case: Case
    outcome: Outcome
    name_line: Callable[[int], str]

    @property
    def program(self) -> Program:
        return self.recording.program

    @property
    def steps(self) -> list[Step]:
        return self.recording.steps

    @property
    def expected(self) -> str:
        return self.outcome.expected if self.case.kind == "native" else self.case.expected

    @cached_property
    def outer_calls(self) -> list[Call]:
        """Those that the test made itself."""
        return [call for call in self.recording.calls if call.caller is None]

    def is_expected(self, value: Value | None) -> bool:
        if value is None or not value.whole:
            return False
        if self.case.kind == "stdin":
            return value.text.strip("'") == self.expected.strip()
        wanted = literal(self.expected)
        return wanted is not None and literal(value.text) == wanted

    def line(self, node: Located) -> str:
        return self.name_line(node.lineno)

    def code(self, node: Located) -> str:
        return f"`{abridge(' '.join(self.program.text(node).split()), _LONGEST_CODE)}`"

    def state(self, step: Step, nodes: Iterable[ast.expr]) -> str:
        """ "`a` is 1 and `b[0]` is 2". A literal speaks for itself."""
        values = ((n, step.value(n)) for n in nodes if literal(ast.unparse(n)) is None)
        return listed(f"{self.code(node)} is {shown(value)}" for node, value in values if value)

    def origins(self, node: ast.AST, step: Step) -> tuple[ast.stmt, ...]:
        """The statements that gave the variables of an expression their values."""
        names = (one.id for one in ast.walk(node) if isinstance(one, ast.Name))
        return tuple(found.node for name in names if (found := self.source_of(name, step)))

    def source_of(self, name: str, step: Step) -> Step | None:
        """The step of the same call that last gave a variable a value, or changed it."""
        steps = step.call.steps
        earlier = steps[: steps.index(step)] if step in steps else []
        return next((s for s in reversed(earlier) if name in (*assigned(s), *s.changed)), None)


def is_showable(value: Value | None) -> bool:
    """A file, a function or a generator has only a type to show."""
    return value is not None and not value.text.startswith("<")


def shown(value: Value) -> str:
    if value.text.startswith("<"):
        return kind_of(value)
    if not value.whole and len(value.text) > _LONGEST_VALUE:  # its end is not the value's end
        head = value.text[:_LONGEST_VALUE]
        return f"{head.rpartition(', ')[0]}, ..." if ", " in head else f"{head}..."
    return abridge(value.text, _LONGEST_VALUE)


def kind_of(value: Value) -> str:
    return _TYPES.get(value.type) or f"{'an' if value.type[0] in 'AEIOaeio' else 'a'} {value.type}"


def series(values: Sequence[Value]) -> str:
    """The first few, and the last."""
    texts = [shown(value) for value in values]
    count = MOST_PASSES
    while count > 2 and sum(map(len, texts[:count])) > _LONGEST_SERIES:
        count -= 1
    return ", ".join(texts if len(texts) <= count + 1 else [*texts[:count], "...", texts[-1]])


def listed(items: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(filter(None, items)))
    return " and ".join(filter(None, (", ".join(distinct[:-1]), *distinct[-1:])))


def sentences(*texts: str) -> str:
    """Those that are not empty, each with a capital, since one may open with "line 3"."""
    return " ".join(text[0].upper() + text[1:] for text in map(str.strip, texts) if text)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def trace_passes(name: str) -> str:
    return f"Trace it by hand. What is `{name}` after each pass?"


def on_pass(step: Step) -> str:
    """To open a sentence, where there are several passes to tell apart."""
    return f"on pass {step.pass_number}, " if step.loop and step.loop.passes[1:] else ""


def call_text(call: Call) -> str:
    names = [name for name in call.parameters if name not in ("self", "cls")]
    values = {name: value for name, value in call.arguments.items() if is_showable(value)}
    given = [shown(values[name]) if name in values else name for name in names]
    own = call.arguments.get("self")
    name = own.type if own and call.name == "__init__" else call.name
    return f"`{name}({', '.join(given)})`"


def targets(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.AugAssign | ast.AnnAssign | ast.For):
        whole: list[ast.expr] = [node.target]
    else:
        whole = list(node.targets) if isinstance(node, ast.Assign | ast.Delete) else []
    return [part for one in whole for part in (one.elts if isinstance(one, ast.Tuple) else [one])]


def written(node: ast.stmt) -> list[ast.expr]:
    """What a statement assigns to, or changes in place."""
    own = [*targets(node), *([node.value] if isinstance(node, ast.Expr) else [])]
    changed = list(filter(None, map(changed_object, own)))
    for one in changed:  # `grid[y][x] = 0` changes `grid` too
        changed += [one.value] if isinstance(one, ast.Subscript) else []
    return [*own, *changed]


def reads_input(run: Run, node: ast.stmt) -> bool:
    return bool(_INPUT.search(run.program.text(node))) and not hasattr(node, "body")


def assigned(step: Step) -> list[str]:
    if isinstance(step.node, ast.For) and not step.opens_pass:
        return []
    return [ast.unparse(target) for target in targets(step.node)]


def evaluated(run: Run) -> Iterator[tuple[Step, ast.AST]]:
    return ((step, node) for step in run.steps for node in step.values)


def variables_in(node: ast.AST, step: Step) -> list[str]:
    """As the recording knows them: `self.total`, and not `self`."""
    found = (n for n in ast.walk(node) if isinstance(n, ast.Name | ast.Attribute))
    texts = map(ast.unparse, sorted(found, key=lambda n: (n.lineno, n.col_offset)))
    names = [name for name in dict.fromkeys(texts) if name in step.after]
    return [n for n in names if not any(other.startswith(f"{n}.") for other in names)]
