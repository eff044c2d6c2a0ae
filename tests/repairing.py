"""Small assignments written inline, and the search run on them through a real sandbox."""

from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import dedent

from repairer.core.assignment import Assignment
from repairer.engine.engine import Engine
from repairer.engine.options import Options
from repairer.submissions.submission import Submission
from repairer.suites import load_suite


def code(text):
    return dedent(text).lstrip("\n")


def suite_of(tests):
    """Each test is a call and its result, or what is typed and what is printed."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        if tests and tests[0][0].endswith(")"):
            checks = (
                f"def test_{index}():\n    assert student.{call} == {result}\n"
                for index, (call, result) in enumerate(tests)
            )
            (folder / "test_student.py").write_text("import student\n" + "".join(checks))
        else:
            for index, (typed, printed) in enumerate(tests):
                (folder / f"{index}.in").write_text(typed)
                (folder / f"{index}.out").write_text(printed)
        return load_suite(folder)


def repaired(source, tests, **parts):
    return _repaired(source, suite_of(tests), **parts)


def _repaired(source, suite, *, options=None, **parts):
    parts = {key: code(value) if key == "reference" else value for key, value in parts.items()}
    with Engine(Assignment(suite, **parts), options or Options()) as engine:
        return engine.repair(Submission.from_text("student.py", code(source)))


def repaired_under(source, test_module, **parts):
    """As `repaired`, with a pytest file for tests."""
    with TemporaryDirectory() as name:
        (Path(name) / "test_student.py").write_text(code(test_module))
        return _repaired(source, load_suite(Path(name)), **parts)
