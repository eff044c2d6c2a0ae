"""No construct of the language may trip a proposer, the minimiser or the checks on a patch."""

import pytest
from repairing import code, suite_of

from repairer.analysis.dead_code import dead_statements, never_run
from repairer.core.assignment import Assignment
from repairer.core.search import Lead
from repairer.core.verdict import Failure, Outcome, Trace, Verdict
from repairer.proposers.mutation import MutationProposer
from repairer.proposers.transplant import Donors, GraftProposer, TransplantProposer
from repairer.search import simplify
from repairer.search.refusals import PatchRules
from repairer.search.revert_edits import PASSES
from repairer.search.row_diff import Comparison, Outline
from repairer.source.deletion import without
from repairer.source.program import read

PROGRAMS = [
    "",
    "pass",
    "def f(): ...",
    "from . import x\nfrom m import *\nimport a.b as c\nprint(*c, sep=1); print(); (print)(1)",
    "x = lambda *a, **k: a[1:2, ...] @ k\n(y := 3); del x, y\nz: int\nz: int = f'{y!r:>{x}} é'",
    "f(x for x in y)\nf(**k)\nfor a.b in c: pass\nelse: pass\n[*a], b = c = 1e999, 10**99, 1j, b''",
    "print(f'{a}', '%d' % (), ''.format(), {**d}, {1}, a if b else c, not a < b < c, -(a))",
    code('''
        @decorated
        async def f(a, /, b=1, *c, d, **e) -> int:
            """Doc."""
            global g
            async with a as (h, i), b:
                async for j in [k async for k in c if k]:
                    yield await j
            try:
                raise X from None
            except (A, B) as error:
                return
            finally:
                assert a, \\
                    b
            match a:
                case [1, *rest] | {"k": _} if rest:
                    return missing
        class C(Base, metaclass=M):
            x = 1
            def __eq__(self, other): return True
            def f(self):
                def inner(): nonlocal self
                while (1):
                    if (a
                        or b): break
                    elif c: continue
                    else:
                        # why
                        if d:
                            self.x.sort
    '''),
]
CRASHES = [
    Failure(("NameError",), "name 'missing' is not defined", (1,)),
    Failure(("TypeError",), "f() takes 1 positional argument; 'int' object is not callable", (1,)),
    Failure(("AttributeError",), "'C' object has no attribute 'sort'", (2,)),
]


@pytest.mark.parametrize("tests", [[("f([], 0)", "1")] * 3, [("1", "a 1.50 b")] * 3])
@pytest.mark.parametrize("source", PROGRAMS)
def test_proposers(source, tests):
    suite = suite_of(tests)
    outcomes = [Outcome("raised", failure=failure) for failure in CRASHES]
    traces = tuple(Trace(outcome, frozenset(range(40))) for outcome in outcomes)
    focus = "f" if suite.cases[0].kind == "call" else None
    lead = Lead(source, suite.cases, Verdict(tuple(outcomes)), traces, focus)
    donors = Donors(Assignment(suite, reference="def f(a, b):\n    return 1\n", peers=(*PROGRAMS,)))
    proposers = (MutationProposer(), TransplantProposer(donors), GraftProposer(donors))
    candidates = [candidate for proposer in proposers for candidate in proposer.propose(lead)]
    assert any("return 1" in candidate.source for candidate in candidates)


@pytest.mark.parametrize("source", PROGRAMS)
def test_checks_and_reverts(source):
    program, student = read(source), PROGRAMS[-1]
    rules = PatchRules(Assignment(suite_of([("f(7)", "1")])), source, source)
    assert rules.refusal(source) is None
    dead = [statement for _, statement in dead_statements(program, frozenset("f"))]
    smaller = [
        without(program, dead + never_run(program, frozenset(range(0, 40, 2)))),
        *simplify.plainer_expressions(program, program.statements, ""),
        *simplify.plainer_blocks(program, program.statements, None),
    ]
    assert all(len(text) <= len(source) + len("pass") for text in smaller)
    pair = Comparison(source + "\n", Outline(student), frozenset())
    edits = [edit for revert in PASSES for edit in revert(pair)]
    assert all(0 <= edit.start <= edit.end <= len(source) + 1 for edit in edits)
