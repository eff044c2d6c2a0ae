"""Each rule's before and after example is its test."""

import pytest
from repairing import suite_of

from repairer.core.deadline import NEVER
from repairer.core.search import Lead
from repairer.core.verdict import Verdict
from repairer.proposers.mutation import OPERATORS, mutants
from repairer.proposers.mutation.site import Site
from repairer.proposers.transplant.equivalent_forms import RESTYLINGS
from repairer.sandbox import Sandbox
from repairer.search.budget import Meter
from repairer.search.exam import Exam, Goal
from repairer.source.parsing import syntax_error
from repairer.source.program import read


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox(suite_of([("", "")])) as runner:
        yield runner


@pytest.mark.parametrize("operator", OPERATORS, ids=lambda operator: operator.changes.__name__)
def test_operator(operator, sandbox):
    program = read(operator.before)
    lead = Lead(operator.before, (), Verdict(()))
    if operator.tests:
        cases = suite_of(operator.tests).cases
        lead = Exam(Goal(cases), sandbox, Meter(NEVER)).lead(operator.before, cases)
        assert not lead.verdict.passed
        assert sandbox.screen([operator.after], cases)[0].passed
    site = Site(program, lead)
    results = [
        edit.apply(operator.before)
        for node in program.nodes
        if isinstance(node, operator.on)
        for edit, _ in operator.changes(node, site)
    ]
    assert operator.after in results


@pytest.mark.parametrize("style", RESTYLINGS, ids=lambda style: style.rewrite.__name__)
def test_restyling(style):
    program = read(style.before)
    nodes = [node for node in program.nodes if isinstance(node, style.on)]
    results = [edit.apply(style.before) for node in nodes for edit in style.rewrite(node, program)]
    assert style.after in results


def test_mutants_compile_and_differ():
    source = "def größe(xs):\n total = 0 # süm\n for x in xs: total += x; print('é', x)"
    found = list(mutants(source))
    assert source.replace("total = 0", "total = 1") in found
    assert source.replace("'é', x", "'é', total") in found
    assert source not in found
    assert not any(map(syntax_error, found))
