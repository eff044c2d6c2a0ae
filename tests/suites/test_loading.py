import pytest

from repairer.core.errors import InputError
from repairer.suites import files, load_suite

TEST = "from hw import f\n\ndef test_f():\n    assert f(1) == 1\n"


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("a.in", "a.out"),
        ("a.in", "a.ans"),
        ("input1.txt", "output1.txt"),
        ("input/1.txt", "output/1.txt"),
        ("inputs/input1.txt", "outputs/output1.txt"),
        ("case1/input", "case1/output"),
        ("t1_in.txt", "t1_expected.txt"),
        ("log in.in", "log in.out"),
    ],
)
def test_namings_of_pairs(write, given, expected):
    suite = load_suite(write({given: b"\n\n1 \n", expected: "2\n", "words.txt": "data"}))

    assert [(case.given, case.expected) for case in suite.cases] == [("\n\n1 \n", "2\n")]
    assert suite.files == (("words.txt", b"data"),)


def test_pairs_come_in_numeric_order_and_in_any_encoding(write):
    folder = write({"10.in": "é\r\n".encode("utf-16"), "10.out": b"\xe9", "9.in": "", "9.out": ""})

    assert [(c.given, c.expected) for c in load_suite(folder).cases] == [("", ""), ("é\n", "é")]


def test_settings_that_are_given_are_not_left_open(write):
    suite = load_suite(write({"1.in": "", "1.out": ""}), comparison="exact", tolerance=0.1)

    assert (suite.comparison, suite.tolerance, suite.unsettled) == ("exact", 0.1, {"prompts"})


def test_tests_beside_the_submission_bring_only_what_they_use(write):
    uses = "import helpers\ndef test_data():\n    assert open('data.txt')\n"
    others = ["alice.py", "bob.py", "answer.py", "grades.csv", "peers/x/helpers.py", "old/hw.py"]
    folder = write(
        {"test_hw.py": TEST + uses, "helpers.py": "", "data.txt": "", **dict.fromkeys(others, "")}
    )
    suite = load_suite(folder, submission=folder / "alice.py", exclude=[folder / "peers"])

    assert suite.module == "hw"
    assert {path for path, _ in suite.files} == {"test_hw.py", "helpers.py", "data.txt"}


@pytest.mark.parametrize("exclude", [[], ["hw.py"]])
def test_a_reference_or_starter_under_the_tested_name_is_replaced(write, exclude):
    folder = write({"test_hw.py": TEST, "hw.py": "secret = 1"})
    suite = load_suite(folder, exclude=[folder / name for name in exclude])

    assert (suite.module, [path for path, _ in suite.files]) == ("hw", ["test_hw.py"])


def test_a_reference_comes_along_only_if_the_tests_import_it(write):
    folder = write({"test_hw.py": "import model\n" + TEST, "model.py": ""})
    suite = load_suite(folder, exclude=[folder / "model.py"])

    assert (suite.module, [path for path, _ in suite.files]) == ("hw", ["test_hw.py", "model.py"])


def test_loading_runs_nothing(write):
    folder = write({"test_hw.py": f"{TEST}\nraise SystemExit('it ran')\n"})

    assert len(load_suite(folder).cases) == 1


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ({"notes.txt": "none"}, "no tests found"),
        ({"test_hw.py": "def test_it(:\n"}, r"test_hw\.py: line 1"),
        ({"test_hw.py": b"def test_it():\0"}, r"test_hw\.py"),
        ({"autograding.json": "{"}, r"autograding\.json: not JSON"),
        ({"autograding.json": '{"tests": [3]}'}, "list of objects"),
        ({"autograding.json": '{"tests": [{"run": "x", "comparison": "?"}]}'}, "comparison"),
        ({"q1.py": "test = {'suites': make()}"}, r"q1\.py: `test` must be a literal"),
        ({"a.txt": ">>> 1\n>>>2\n"}, r"a\.txt"),
        ({"d/" * 20 + "1.out": ""}, "nested"),
        ({"test_hw.py": "import a, b\n" + TEST[17:], "a.py": "", "b.py": ""}, "set `module`"),
    ],
)
def test_bad_tests_get_one_line(write, content, complaint):
    with pytest.raises(InputError, match=complaint) as refusal:
        load_suite(write(content))

    assert "\n" not in str(refusal.value)


def test_a_missing_path_and_an_oversized_file_are_named(write, monkeypatch):
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 10)
    folder = write({"1.in": "x" * 11, "1.out": ""})

    with pytest.raises(InputError, match="absent: no such"):
        load_suite(folder / "absent")
    with pytest.raises(InputError, match=r"1\.in: larger than"):
        load_suite(folder)


def test_a_folder_a_module_and_a_function_may_share_a_name(write):
    test = "from area import area\n\ndef test_square():\n    assert area(2) == 4\n"
    suite = load_suite(write({"area/test_area.py": test}) / "area")

    assert suite.module == "area"
    assert [(case.kind, case.given) for case in suite.cases] == [("call", "area(2)")]


def test_a_library_that_is_not_installed_is_not_taken_for_the_submission(write):
    folder = write(
        {"test_it.py": "import nosuchlib\nimport lab2\ndef test_a():\n    assert lab2.f()\n"}
    )
    assert load_suite(folder).module == "lab2"


FIXTURE = "import pytest\n\n@pytest.fixture\ndef one():\n    return 1\n"


@pytest.mark.parametrize("named", ["tests", "tests/test_f.py"])
def test_a_conftest_above_the_tests_comes_without_the_rest_of_the_project(write, named):
    private = ("hw.py", "solution.py", "grades.csv", "others/hw.py", "old/test_f.py")
    folder = write(
        {"conftest.py": FIXTURE, "tests/test_f.py": TEST, **dict.fromkeys(private, TEST)}
    )
    suite = load_suite(folder / named, submission=folder / "hw.py")

    assert sorted(dict(suite.files)) == ["conftest.py", "tests/test_f.py"]
    assert (suite.module, len(suite.cases)) == ("hw", 1)


@pytest.mark.parametrize(
    "content",
    [
        {"conftest.py": FIXTURE, "lab/test_f.py": TEST},
        {"conftest.py": FIXTURE, "tests/test_f.py": TEST, "tests/pytest.ini": ""},
        {"conftest.py": "# only marks the root\n", "tests/test_f.py": TEST},
    ],
)
def test_a_conftest_that_is_not_for_these_tests_stays_behind(write, content):
    [test] = write(content).glob("*/test_f.py")

    assert "conftest.py" not in dict(load_suite(test.parent).files)
