"""Each rule's before and after example is its test."""

import pytest

from repairer.proposers.mutation import mutants
from repairer.proposers.transplant.equivalent_forms import RESTYLINGS
from repairer.source.parsing import syntax_error
from repairer.source.program import read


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
