"""Tests that lie within a course's repository."""

import pytest
from sandboxing import opened

from repairer.core.errors import InputError
from repairer.sandbox import Sandbox
from repairer.suites import load_suite

RIGHT, WRONG = "def f(n):\n    return 2 * n\n", "def f(n):\n    return n + 2\n"
PRIVATE = {"grades.csv": "", "students/ann/hw.py": RIGHT, "solution.py": RIGHT}

# The files, the tests' path, the submission's, and the files that may go into the sandbox.
LAYOUTS = {
    "hooks and data above the tests": (
        {
            "conftest.py": """
                import pytest
                def pytest_addoption(parser):
                    parser.addoption("--correct", action="store_true")
                def pytest_configure(config):
                    pytest.use_correct = config.getoption("--correct")
            """,
            "checks/tables.py": """
                import json, pathlib
                def rows(name):
                    return json.loads((pathlib.Path(__file__).parents[1] / f"cases/{name}.json").read_text())
            """,  # noqa: E501
            "checks/test_hw.py": """
                import pytest
                from tables import rows
                if pytest.use_correct:
                    from correct_programs.hw import f
                else:
                    from programs.hw import f
                @pytest.mark.parametrize("n, wanted", rows("hw"))
                def test_f(n, wanted):
                    assert f(n) == wanted
            """,
            "cases/hw.json": "[[2, 4], [5, 10]]",
            "correct_programs/hw.py": RIGHT,
        },
        "checks/test_hw.py",
        "programs/hw.py",
        {"conftest.py", "checks/tables.py", "checks/test_hw.py", "cases/hw.json"},
    ),
    "a folder of tests that is named after the module": (
        {
            "pytest.ini": "[pytest]\naddopts = --import-mode importlib\n",
            "suites/hw/test_hw.py": "from hw import f\ndef test_f():\n    assert f(5) == 10\n",
        },
        "suites/hw",
        "answer.py",
        {"test_hw.py", "pytest.ini"},
    ),
    "a harness package": (
        {
            "kit/__init__.py": "",
            "kit/loader.py": "from importlib import import_module as load\n",
            "test/__init__.py": "",
            "test/test_hw.py": """
                import unittest
                from kit.loader import load
                class T(unittest.TestCase):
                    def test_f(self): self.assertEqual(load("src.hw").f(5), 10)
            """,
        },
        "test",
        "src/hw.py",
        {"kit/__init__.py", "kit/loader.py", "test/__init__.py", "test/test_hw.py"},
    ),
    "settings two levels up": (
        {
            "pyproject.toml": """
                [tool.pytest.ini_options]
                pythonpath = ["lab/src"]
                addopts = "-v -m 'not extra'"
            """,
            "lab/tests/test_hw.py": """
                import pytest, hw
                def test_f():
                    assert hw.f(5) == int(open("lab/data/ten.txt").read())
                    assert open("lab/src/hw.py").read()
                @pytest.mark.extra
                def test_extra(): assert hw.g
            """,
            "lab/data/ten.txt": "10",
        },
        "lab/tests",
        "lab/src/hw.py",
        {"pytest.ini", "lab/tests/test_hw.py", "lab/data/ten.txt"},
    ),
}


@pytest.mark.parametrize(("files", "tests", "program", "taken"), LAYOUTS.values(), ids=LAYOUTS)
def test_tests_run_as_from_the_top_and_bring_nothing_else(write, files, tests, program, taken):
    top = write({**files, **PRIVATE, program: WRONG})
    with opened(top / tests, submission=top / program) as sandbox:
        screened = sandbox.screen([RIGHT, WRONG], sandbox.suite.cases, steps=100)

        assert set(dict(sandbox.suite.files)) == taken
        assert sandbox.confirm(RIGHT).passed
    assert [verdict.passed for verdict in screened] == [True, False]
    assert not any(outcome.forked for outcome in screened[0].outcomes)


@pytest.mark.parametrize("submission", ["ann", "."])
def test_a_starter_does_not_replace_a_projects_own_modules(write, submission):
    test = "import cart, tax\ndef test_it(): assert cart.total() == tax.RATE\n"
    modules = {f"{folder}{name}.py": "" for folder in ("", "ann/") for name in ("cart", "tax")}
    top = write({"tests/test_it.py": test, **modules})
    suite = load_suite(top / "tests", submission=top / submission)

    assert (suite.module, list(dict(suite.files))) == ("cart", ["test_it.py"])


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"test_hw.py": "ROWS = open('rows.csv')"}, "FileNotFoundError.*rows.csv"),
        ({"conftest.py": "def pytest_configure(): 1 / 0"}, "ZeroDivisionError"),
        pytest.param(
            {"conftest.py": "import os\nos.environ['KEY']"}, "KEY", marks=pytest.mark.slow
        ),
        pytest.param(
            {"pytest.ini": "[pytest]\nrequired_plugins = x"}, ": x", marks=pytest.mark.slow
        ),
    ],
)
def test_a_suite_that_cannot_start_is_a_fault_of_the_set_up(write, files, cause):
    test = f"import hw\n{files.get('test_hw.py', '')}\ndef test_f(): assert hw.f(1) > 1\n"
    with (
        opened(write({**files, "test_hw.py": test})) as sandbox,
        pytest.raises(InputError) as fault,
    ):
        sandbox.confirm(RIGHT)

    assert fault.match(f"the tests cannot start: .*{cause}")


def test_a_program_that_keeps_the_tests_from_loading_is_the_one_at_fault(write):
    test = """
        import unittest
        try:
            from hw import f
            FOUR = {4: 4}[f(2)]
        except (ImportError, ZeroDivisionError):
            raise ImportError("check your file") from None
        class T(unittest.TestCase):
            def test_f(self): pass
    """
    with opened(write({"test_hw.py": test})) as sandbox:
        missing, crash, other = (
            sandbox.confirm(source).outcomes[0].failure
            for source in ("", "def f(n): 1 / 0", "f = str")
        )

    assert "cannot import name 'f'" in missing.message
    assert (crash.classes[0], crash.line, other.classes[0]) == ("ZeroDivisionError", 1, "KeyError")


def test_data_that_a_fixture_brings_is_not_there_at_import(tmp_path):
    tests = tmp_path / "tests"
    tests.mkdir()
    (tests / "n.txt").write_text("2")
    (tests / "conftest.py").write_text(
        "import pathlib, pytest\n@pytest.fixture(autouse=True)\n"
        "def there(monkeypatch):\n    monkeypatch.chdir(pathlib.Path(__file__).parent)\n"
    )
    (tests / "test_hw.py").write_text(
        "from hw import f\ndef test_f():\n    assert f('n.txt') == 2\n"
    )
    program = "def f(name):\n    return int(open(name).read())\n"

    with Sandbox(load_suite(tests, submission=tmp_path / "hw.py")) as sandbox:
        assert sandbox.confirm(program).passed
        assert not sandbox.confirm(program + "f('n.txt')\n").passed
