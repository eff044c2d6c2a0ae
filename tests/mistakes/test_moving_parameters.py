"""A parameter changes places only where each of the program's own calls can follow it."""

import pytest

from repairer.core.search import Lead
from repairer.core.suite import Case
from repairer.core.verdict import Outcome, Trace, Verdict
from repairer.mistakes.fix_context import Site
from repairer.source.program import read

CLASS = "class A:\n    def {name}(self, a, b):\n        return a - b\n"


def moved(source, name):
    failed = Outcome("wrong")
    case = Case("t", "native", "t", text=f"A().{name}(1, 2)")
    site = Site(read(source), Lead(source, (case,), Verdict((failed,)), (Trace(failed),)))
    offers = (offer for node in site.program.nodes for offer in site.edits_at(node))
    return [edit.apply(source) for fix, edit, _ in offers if fix.name.endswith("move_parameter")]


@pytest.mark.parametrize(
    ("call", "after"),
    [
        ("A().go(1, 2)", "A().go(2, 1)"),
        ("A.go(A(), 1, 2)", "A.go(A(), 2, 1)"),
        ("A().go(a=1, b=2)", "A().go(a=1, b=2)"),
    ],
)
def test_a_call_follows(call, after):
    source = CLASS.format(name="go")
    assert moved(source + call, "go") == [source.replace("a, b", "b, a") + after]


@pytest.mark.parametrize(
    ("name", "rest"),
    [
        ("go", "A().go(1, b=2)"),
        ("go", "A().go(*[1], 2)"),
        ("go", "A().go(A().go(1, 2), 3)"),
        ("go", CLASS.format(name="go").replace("A", "B") + "B().go(1, 2)"),
        ("pop", "{}.pop(1, None)"),
    ],
)
def test_no_move_is_offered_where_a_call_cannot_be_followed(name, rest):
    assert moved(CLASS.format(name=name) + rest, name) == []
