"""Every mistake's examples are its tests: its fixes make them, and they get its name."""

from functools import cache
from pathlib import Path

import pytest
from repairing import suite_of

from repairer.core.search import Lead
from repairer.core.suite import Case
from repairer.core.verdict import Failure, Outcome, Trace, Verdict
from repairer.diagnosis.findings import investigate
from repairer.mistakes import KINDS
from repairer.mistakes.__main__ import with_table
from repairer.mistakes.fix_context import Site
from repairer.mistakes.kind import Example
from repairer.sandbox import Sandbox
from repairer.source.program import read

FIXES = [fix for kind in KINDS.values() for fix in kind.fixes]


def listed(field):
    return [
        pytest.param(name, Example(one) if isinstance(one, str) else one, id=name)
        for name, kind in KINDS.items()
        for one in getattr(kind, field)
    ]


@pytest.fixture(scope="module")
def lead_of():
    @cache
    def run(wrong, right, tests, raised):
        if raised:
            name, _, message = raised.partition(": ")
            outcome = Outcome("raised", failure=Failure((name,), message))
            return Lead(wrong, (Case("t", "native", "t"),), Verdict((outcome,)), (Trace(outcome),))
        if not tests:
            return Lead(wrong, (), Verdict(()))
        cases = suite_of(tests).cases
        traces = sandbox.trace(wrong, cases, watch=frozenset(range(30)), steps=5000)
        verdict = Verdict(tuple(trace.outcome for trace in traces))
        assert not verdict.passed
        assert sandbox.screen([right], cases)[0].passed
        return Lead(wrong, cases, verdict, traces)

    with Sandbox(suite_of([("", "")])) as sandbox:
        yield lambda example: run(
            example.wrong, example.right, tuple(example.tests), example.raised
        )


def names_of(example, lead):
    cases, verdict = lead.cases, lead.verdict
    if not cases:
        cases, verdict = [Case("t", "stdin", "")], Verdict((Outcome("wrong"),))
    found = investigate(example.wrong, example.right, cases, verdict, lambda source: None)
    return [name for name, _ in dict.fromkeys((f.name, f.line) for f in found.faults)]


@pytest.mark.parametrize("fix", FIXES, ids=lambda fix: fix.name)
def test_a_fix_makes_its_example_and_gets_its_name(fix, lead_of):
    example, lead = fix.example, lead_of(fix.example)
    site = Site(read(example.wrong), lead)
    offers = (offer for node in site.program.nodes for offer in site.edits_at(node))
    assert example.right in [edit.apply(example.wrong) for by, edit, _ in offers if by is fix]
    assert set(names_of(example, lead)) == {fix.kind.name}


@pytest.mark.parametrize(("name", "example"), listed("examples"))
def test_an_example_gets_the_name(name, example, lead_of):
    assert names_of(example, lead_of(example)) == [name]


@pytest.mark.parametrize(("name", "example"), listed("counterexamples"))
def test_a_counterexample_does_not(name, example, lead_of):
    assert name not in names_of(example, lead_of(example))


def test_each_mistake_has_an_example_and_its_hints():
    for kind in KINDS.values():
        assert kind.examples or kind.fixes, kind.name
        assert kind.concept and kind.question.endswith("?"), kind.name
        assert "{" not in kind.change.format(it="", line=""), kind.name


def test_the_documented_table_is_current():
    page = (Path(__file__).parents[2] / "docs" / "mistakes.md").read_text("utf-8")
    assert page == with_table(page), "run: python -m repairer.mistakes docs/mistakes.md"
