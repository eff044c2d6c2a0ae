"""A class from end to end, by search alone."""

import csv
import io
import shutil
import subprocess

import pytest
from batching import RIGHT, Course, write

import repairer

NO_COLON = "n = int(input())\nif n > 0\n    print(n * 2)\n"
CLASS = {
    "ada.py": RIGHT,
    "bo.py": NO_COLON,
    "bo-copy.py": NO_COLON,
    "cy.py": "# José\r\n\r\nn=int( input() )  # read\r\nif n>0\r\n  print(n*2)\r\n".encode(),
    "di.py": "pass\n",
    "ed.pdf": "%PDF",
    "=1+1.py": "print(int(input()) * 3)\n",
    "random.py": "raise SystemExit(1)\n",
}
BY_SEARCH = ("--proposers", "syntax,transplant")


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"), CLASS)
    done = course.batch(*BY_SEARCH, "--jobs", "2")
    assert done.returncode == 0, done.stderr
    assert "8 submissions: 1 already correct, 6 repaired, 0 not repaired, 1 not" in done.stdout
    return course


@pytest.fixture
def course(finished, tmp_path):
    return Course(shutil.copytree(finished.folder, tmp_path / "copy"), {})


def test_a_correct_classmate_lends_code(finished):
    record = finished.records()["di"]
    assert (record["status"], record["origin"]) == ("repaired", "transplant")


def test_duplicates_keep_their_own_layout_and_line_numbers(finished):
    bo, copy, cy = map(finished.records().get, ("bo", "bo-copy", "cy"))
    assert cy["repaired_source"] == CLASS["cy.py"].decode().replace("n>0", "n>0:")
    assert [r["diagnosis"]["line"] for r in (bo, cy)] == [2, 4]
    assert [r["diagnosis"]["mistakes"][0]["line"] for r in (bo, cy)] == [2, 4]
    assert "line 4" in cy["hints"][1]["text"]
    assert copy["diff"] == bo["diff"].replace("bo.py", "bo-copy.py")
    assert finished.stored() == 6


def test_the_spreadsheet_has_a_harmless_row_for_everyone(finished):
    text = (finished.out / "results.csv").read_text("utf-8-sig")
    rows = {row["student_id"]: row for row in csv.DictReader(io.StringIO(text))}
    assert len(rows) == len(CLASS)
    assert rows["'=1+1"]["submission"] == "'=1+1.py"
    assert list(rows["bo"].values())[4:11] == [
        *("repaired", "3", "0", "3", "1", "syntax", "missing_colon")
    ]
    assert (rows["ed"]["passed_before"], rows["ed"]["note"]) == ("", "ed.pdf: no Python file")


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_patch_applies_and_feedback_withholds_it(course):
    patch = course.out / "patches/class/cy.patch"
    subprocess.run(["git", "apply", patch], cwd=course.folder / "class", check=True)
    assert (course.folder / "class/cy.py").read_bytes() == CLASS["cy.py"].replace(b">0", b">0:")
    feedback = (course.out / "feedback/class/cy.txt").read_text()
    assert "Hint 3." in feedback and "n>0:" not in feedback
    assert len(list(course.out.glob("feedback/class/*"))) == len(CLASS)


def test_python_with_one_job_gives_the_same_files(finished, tmp_path):
    course = Course(tmp_path, CLASS)
    assignment = repairer.load_assignment(tests=tmp_path / "tests")
    options = repairer.Options(effort="quick", proposers=("syntax", "transplant"))
    records = repairer.repair_batch(tmp_path / "class", assignment, options, out=course.out, jobs=1)
    assert len(records) == len(CLASS)
    assert course.outputs() == finished.outputs()


def test_only_what_changed_is_done_again(course):
    write(course.folder / "class", {"bo.py": RIGHT.replace("number", "x")})
    assert "Kept 6 from an earlier run" in course.batch(*BY_SEARCH, "--jobs", "1").stdout
    assert course.records()["bo"]["status"] == "already_correct"
    assert not (course.out / "patches/class/bo.patch").exists()


def test_a_donor_that_leaves_takes_its_code_along(course):
    for path in (course.folder / "class").iterdir():
        if path.name != "di.py":
            path.unlink()
    course.batch(*BY_SEARCH, "--jobs", "1")
    assert course.records()["di"]["status"] == "not_repaired"


def test_report_writes_the_same_files_without_the_submissions(course):
    before = course.outputs()
    for path in ("class", "tests", "out/patches"):
        shutil.rmtree(course.folder / path)
    (course.out / "report.html").unlink()
    assert course.run("report", "out").returncode == 0
    assert course.outputs() == before
    assert course.run("report", "out", "--anonymous").returncode == 0
    page = (course.out / "report-anonymous.html").read_text()
    assert "Student 8" in page and "bo-copy" not in page and "Jos" not in page


@pytest.mark.slow
def test_the_advice_for_a_damaged_database_works(course, finished):
    (course.out / "batch.sqlite").write_text("not a database, " * 20)
    assert "Move it away" in course.batch(*BY_SEARCH).stderr
    (course.out / "batch.sqlite").rename(course.folder / "damaged.sqlite")
    assert course.batch(*BY_SEARCH, "--jobs", "1").returncode == 0
    assert course.records() == finished.records()


@pytest.mark.slow
def test_a_class_of_projects(tmp_path):
    tests = """\
from shop.cart import total

def test_total():
    assert total([1, 2]) == 6
    assert total([]) == 0
    assert total([5]) == 10
"""
    cart = "from .tax import taxed\n\ndef total(items):\n    return sum(map(taxed, items))\n"
    tax = {"ada": "def taxed(n):\n    return n * 2\n", "bo": "def taxed(n):\n    return n + 2\n"}
    tax["cy"] = "# mine\n\n" + tax["bo"]
    course = Course(tmp_path, {})
    write(tmp_path, {"suite/test_shop.py": tests})
    for name, text in tax.items():
        write(
            tmp_path / "class" / name / "shop", {"__init__.py": "", "cart.py": cart, "tax.py": text}
        )
    done = course.run("batch", "class", "--tests", "suite", "--out", "out", "--jobs", "1")
    assert "1 already correct, 2 repaired" in done.stdout, done.stderr
    cy = course.records()["cy"]
    assert cy["files"] == {"shop/tax.py": tax["cy"].replace("+", "*")}
    assert [(m["path"], m["line"]) for m in cy["diagnosis"]["mistakes"]] == [("shop/tax.py", 4)]
    assert (cy["points"], cy["points_before"], cy["points_after"]) == (1, 0, 1)
    assert "+++ b/shop/tax.py" in (course.out / "patches/class/cy.patch").read_text()
    page = (course.out / "report.html").read_text()
    assert '["@","",["shop/tax.py"]]' in page and "repairer-file" not in page


def test_a_term_runs_each_assignment(course):
    tables = [f'[{name}]\nsubmissions = "{name}"\ntests = "tests"\n' for name in ("w2", "w1")]
    write(course.folder, {"term.toml": "".join(tables), "w1/bo.py": NO_COLON, "w2/bo.py": RIGHT})
    done = course.run("batch", "term.toml", "--out", "term", "--jobs", "1", *BY_SEARCH)
    assert done.returncode == 0, done.stderr
    _, *rows = csv.reader(io.StringIO((course.folder / "term/results.csv").read_text()))
    assert [(row[0], row[4]) for row in rows] == [("w2", "already_correct"), ("w1", "repaired")]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("batch nowhere --tests tests --out new", "nowhere: no such folder or zip"),
        ("batch class/ada.py --tests tests --out new", "ada.py: is not a zip"),
        ("batch class --tests tests --out mine", "feedback: would be overwritten"),
        ("batch class --tests tests --out new --reference class/di.py", "the reference fails"),
        ("batch term.toml --tests tests --out new", "--tests: give it in term.toml"),
        ("report class", "class: holds no stored batch"),
    ],
)
def test_bad_input_gets_one_line(course, arguments, cause):
    write(course.folder, {"mine/feedback/notes.txt": "keep"})
    done = course.run(*arguments.split())
    [complaint] = [line for line in done.stderr.splitlines() if line.startswith("repair:")]
    assert done.returncode == 2 and cause in complaint
