"""A test is lifted to the fast path only where that cannot change its verdict."""

import pytest

from repairer.suites import load_suite


def cases_of(write, body, head="from hw import f\nimport hw as m\n"):
    source = f"{head}def test_it():\n    " + body.replace("; ", "\n    ")
    return load_suite(write({"test_hw.py": source})).cases


@pytest.mark.parametrize(
    ("body", "lifted"),
    [
        ("assert f(1, [2]) == 3", [("f(1, [2])", "3", "equal")]),
        ("assert (1,) == m.g(key=-1), 'why'", [("g(key=-1)", "(1,)", "equal")]),
        ("assert f() is None", [("f()", "None", "identical")]),
        ("assert f(1); assert not f(2)", [("f(1)", "True", "truth"), ("f(2)", "False", "truth")]),
        ("data = [1]; got = f(data); assert got == 2, got", [("f([1])", "2", "equal")]),
    ],
)
def test_plain_assertions_are_lifted(write, body, lifted):
    assert [(case.given, case.expected, case.check) for case in cases_of(write, body)] == lifted


@pytest.mark.parametrize(
    "body",
    [
        "data = [2, 1]; f(data); assert data == [1, 2]",
        "data = [1]; assert f(data) == 1; assert f(data) == 1",
        "data = [1]; assert f(data) == data",
        "unused = f(0); assert f(1) == 1",
        "assert f(f(1)) == 1",
        "assert f(*[1]) == 1",
        "assert f(1) is 1000",
        "assert f(1) != 2",
        "assert len([1]) == 1",
    ],
)
def test_the_rest_stay_native(write, body):
    [case] = cases_of(write, body)

    assert (case.kind, case.given) == ("native", "test_hw.py::test_it")
    assert case.text.startswith("def test_it():")


@pytest.mark.parametrize(
    "head",
    [
        "from hw import f\nimport hw\nhw.LIMIT = 3\n",
        "from hw import f\ndef setup_function():\n    f(0)\n",
        "import pytest\nfrom hw import f\n@pytest.fixture(autouse=True)\ndef seed():\n    f(0)\n",
        "from hw import f\ndef f(n):\n    return n\n",
    ],
)
def test_nothing_is_lifted_from_a_file_that_prepares_its_tests(write, head):
    assert [case.kind for case in cases_of(write, "assert f(1) == 1", head)] == ["native"]


def test_unittest_assertions_and_doctests_are_lifted(write):
    folder = write(
        {
            "a/test_hw.py": """
                import unittest, hw
                class Checks(unittest.TestCase):
                    def test_it(self):
                        self.assertEqual(hw.f(1), 2)
            """,
            "b/hw.txt": ">>> f(1)\n2\n",
        }
    )

    for tests in ("a", "b"):
        [case] = load_suite(folder / tests).cases
        assert (case.kind, case.given, case.expected) == ("call", "f(1)", "2")
