import pytest
from repairing import code, suite_of

from repairer.core.assignment import Assignment
from repairer.core.deadline import NEVER
from repairer.core.record import Repair, TestCounts
from repairer.engine.engine import Engine
from repairer.engine.explainer import PatchExplainer
from repairer.engine.teaching import build_ladder
from repairer.submissions.submission import Submission
from repairer.suites import load_suite

DOUBLE = [("3\n", "6\n"), ("5\n", "10\n"), ("12\n", "24\n")]
TOTAL = [("total([1, 2])", "3"), ("total([4])", "4"), ("total([5, 5, 1])", "11")]


class Classroom:
    """An open engine that is handed its patches, so that no test depends on the search."""

    def __init__(self, engine):
        self.engine = engine

    def record(self, source, patched=None, **fields):
        is_text = isinstance(source, str)
        submission = Submission.from_text("student.py", code(source)) if is_text else source
        diagnosis = self.engine.examine(submission, NEVER).diagnosis
        status, counts = "repaired" if patched else "not_repaired", TestCounts(0, 0, 0)
        patched = patched and code(patched)
        return submission, Repair("student.py", status, counts, diagnosis, patched, **fields)

    def diagnosis(self, source, patched=None, **fields):
        submission, record = self.record(source, patched, **fields)
        return PatchExplainer(self.engine.prepared, submission, record, NEVER).completed(
            record.diagnosis
        )

    def ladder(self, source, patched=None, deadline=None, **fields):
        return build_ladder(self.engine, *self.record(source, patched, **fields), deadline)

    def texts(self, source, patched=None, **fields):
        return [hint.text for hint in self.ladder(source, patched, **fields).hints]


@pytest.fixture(scope="session")
def doubling(private_environment):
    with Engine(Assignment(suite_of(DOUBLE))) as engine:
        yield Classroom(engine)


@pytest.fixture(scope="session")
def totalling(private_environment):
    with Engine(Assignment(suite_of(TOTAL))) as engine:
        yield Classroom(engine)


@pytest.fixture
def under_pytest(classroom, tmp_path):
    def opened(tests):
        (tmp_path / "test_student.py").write_text(code(tests))
        return classroom(Assignment(load_suite(tmp_path)))

    return opened


@pytest.fixture
def classroom():
    """For a test that needs an assignment of its own."""
    engines = []

    def opened(assignment, options=None):
        engines.append(Engine(assignment, options))
        return Classroom(engines[-1])

    yield opened
    for engine in engines:
        engine.prepared.close()
