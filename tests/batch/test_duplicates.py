from repairing import suite_of

from repairer.batch.tasks import RepairTask
from repairer.core.assignment import Assignment
from repairer.engine.engine import Engine
from repairer.submissions.submission import Submission


def test_a_fault_in_naming_mistakes_costs_no_duplicate_its_patch_or_its_line(monkeypatch):
    monkeypatch.delenv("REPAIR_STRICT")
    monkeypatch.setattr("repairer.engine.explainer.investigate", lambda *given, **options: [][0])
    sources = ["n = int(input())\nprint(m * 2)\n", "# mine\nn = int(input())\nprint(m * 2)\n"]
    duplicates = tuple(Submission.from_text("student.py", source) for source in sources)

    with Engine(Assignment(suite_of([("3\n", "6\n"), ("5\n", "10\n")]))) as engine:
        records = [result.record for result in RepairTask(duplicates, each=60).run(engine)]

    assert [r.repaired_source for r in records] == [s.replace("(m", "(n") for s in sources]
    assert [r.diagnosis.line for r in records] == [2, 3]
    assert [sum("naming the mistakes" in line for line in r.warnings) for r in records] == [1, 1]
