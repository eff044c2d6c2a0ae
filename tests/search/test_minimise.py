from repairing import suite_of

from repairer.core.assignment import Assignment
from repairer.core.deadline import NEVER
from repairer.sandbox import Sandbox
from repairer.search.authorship import Authorship
from repairer.search.budget import Meter
from repairer.search.exam import Exam, Goal
from repairer.search.ledger import Entry, Ledger
from repairer.search.minimise import Minimiser
from repairer.search.rules import Rulebook
from repairer.source.distance import Ruler


def test_a_line_that_did_not_parse_comes_back_mended():
    student = "n = int(input())\nprint(3 * (n + 1)\n"
    reading = "n = int(input())\nprint(3 * (n + 1))\n"
    donated = "n = int(input())\nprint(n + n + n + 3)\n"
    suite = suite_of([("1", "6"), ("4", "15")])
    ruler = Ruler(student)
    entry = Entry(donated, ruler.distance(donated), "transplant")

    with Sandbox(suite) as sandbox:
        exam = Exam(Goal(suite.cases), sandbox, Meter(NEVER))
        exam.calibrate(donated, trusted=True)
        authorship = Authorship(exam, Rulebook(Assignment(suite), student, reading), reading, None)
        ledger = Ledger(ruler, exam, authorship)
        unaided = Minimiser(ledger, student, readings=[], editors=[]).polish(entry)
        aided = Minimiser(ledger, student, readings=[reading], editors=[]).polish(entry)

    assert unaided is None
    assert (aided.source, aided.distance) == (reading, 1)
