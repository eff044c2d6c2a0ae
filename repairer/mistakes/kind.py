"""What a kind of mistake consists of, and the one registry of them."""

import ast
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, NamedTuple, TypeVar

from repairer.source.edits import Edit

UNKNOWN = "unknown"

# Edits, each with a cost: 1 for a slip that every class makes, 3 for a plausible one, and 5 for a
# long shot. One more is about a third as likely. `prior` corrects these estimates from real fixes.
Edits = Iterator[tuple[Edit, float]]

# A recogniser's answer: the student's code that the mistake is about, or True where there is none
# to quote. False and None say that this is not the mistake.
Subject = str | bool | None

_Fixer = TypeVar("_Fixer", bound=Callable[..., Edits])
_Recogniser = TypeVar("_Recogniser", bound=Callable[..., Subject])
_CHOICE = re.compile(r"«(.*?)\|(.*?)»", re.DOTALL)


class Example(NamedTuple):
    """A program with `«wrong|right»` in it."""

    code: str
    tests: Sequence[tuple[str, str]] = ()  # a call or typed input, and what it should give
    raised: str = ""  # or else the exception that a suite would report, as `Class: message`

    @property
    def wrong(self) -> str:
        return _CHOICE.sub(r"\1", self.code)

    @property
    def right(self) -> str:
        return _CHOICE.sub(r"\2", self.code)


@dataclass(frozen=True, eq=False)
class Fix:
    kind: "MistakeKind"
    edits: Callable[[Any, Any], Edits]  # takes a node and the `Site`
    on: Any  # the type of that node
    example: Example

    @property
    def name(self) -> str:
        return f"{self.kind.name}.{self.edits.__name__}"


class Recogniser(NamedTuple):
    kind: "MistakeKind"
    subject: Callable[..., Subject]
    on: tuple[Any, ...]  # the types of its arguments
    breadth: int


@dataclass(eq=False)
class MistakeKind:
    """Making one registers it. With no recogniser, it names whatever its fixes make."""

    name: str  # it is stored in records, so it never changes
    meaning: str
    _: KW_ONLY
    question: str  # the first hint: about the concept, with no line and no change
    check: str = ""  # the second hint ends with this, if the run's values raise no question
    change: str  # the last hint: `{it}` is the student's code, and `{line}` is where that is
    experiment: str = ""  # something to try on other data
    examples: Sequence[str | Example] = ()  # patches that get this name, beside those of its fixes
    counterexamples: Sequence[str | Example] = ()  # patches that must not
    concept: str = field(init=False)
    fixes: list[Fix] = field(init=False, default_factory=list)
    recognisers: list[Recogniser] = field(init=False, default_factory=list)

    def __post_init__(self) -> None:
        if KINDS.setdefault(self.name, self) is not self:
            raise ValueError(f"two mistakes are called {self.name}")
        module = sys._getframe(2).f_globals["__name__"]  # past this method and `__init__`
        self.concept = module.partition(".concepts.")[2].partition(".")[0].replace("_", " ")

    def fix(
        self, example: str, *tests: tuple[str, str], raised: str = ""
    ) -> Callable[[_Fixer], _Fixer]:
        """Registers `edits(node, site)`, for each node of the type that `node` is annotated with.

        It must turn the example from wrong to right. Give tests where it needs a run's evidence.
        """

        def register(edits: _Fixer) -> _Fixer:
            on = _parameter_types(edits)[0]
            self.fixes.append(Fix(self, edits, on, Example(example, tests, raised)))
            return edits

        return register

    def recogniser(self, breadth: int = 0) -> Callable[[_Recogniser], _Recogniser]:
        """Registers a function that is asked about whatever its annotations fit.

        That is `(old node, new node, Difference)`, a `Change`, a `ParseError`, or `(Failure,
        Program)`. Of several that answer, the least broad wins: 0 demands an exact shape, and 9
        goes by little more than the place.
        """

        def register(subject: _Recogniser) -> _Recogniser:
            self.recognisers.append(Recogniser(self, subject, _parameter_types(subject), breadth))
            return subject

        return register


KINDS: dict[str, MistakeKind] = {}
_FIXES_ON: dict[type[ast.AST], list[Fix]] = {}


def fixes_on(node: ast.AST) -> list[Fix]:
    if type(node) not in _FIXES_ON:
        every = (fix for kind in KINDS.values() for fix in kind.fixes)
        _FIXES_ON[type(node)] = [fix for fix in every if isinstance(node, fix.on)]
    return _FIXES_ON[type(node)]


def _parameter_types(function: Callable[..., Any]) -> tuple[Any, ...]:
    return tuple(kind for name, kind in function.__annotations__.items() if name != "return")
