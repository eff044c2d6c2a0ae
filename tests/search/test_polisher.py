import pytest
from repairing import suite_of

from repairer.core.assignment import Assignment
from repairer.core.search import Candidate
from repairer.sandbox import Sandbox
from repairer.search import SearchContext
from repairer.search.problem import RepairProblem
from repairer.search.strategies.polisher import Polisher

STUDENT = "n = int(input())\nprint(3 * (n + 1)\n"
READING = "n = int(input())\nprint(3 * (n + 1))\n"
DONATED = "n = int(input())\nprint(n + n + n + 3)\n"


@pytest.mark.parametrize(
    ("start", "best"),
    [(Candidate(STUDENT, ""), DONATED), (Candidate(READING, "syntax"), READING)],
    ids=["with no reading", "with one"],
)
def test_a_line_that_did_not_parse_comes_back_mended(start, best):
    suite = suite_of([("1", "6"), ("4", "15")])
    with Sandbox(suite) as sandbox:
        verdict = sandbox.confirm(STUDENT)
        context = SearchContext(
            submission=STUDENT, verdict=verdict, assignment=Assignment(suite), runner=sandbox
        )
        problem = RepairProblem.of_submission(context)
        problem.start_from([start])
        problem.minimal += problem.consider(
            problem.pricing.measure([Candidate(DONATED, "transplant")])
        )
        Polisher(problem).step()
    assert problem.best.source == best
