"""Folders as students lay them out, and the way back from a patched text to their files."""

import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

from repairer import InputError, load_assignment, repair
from repairer.core.assignment import Assignment, Rules
from repairer.core.record import PartialRepair
from repairer.core.suite import Case, Suite
from repairer.engine.loading import locate_parts, read_work
from repairer.engine.projects import fitted_to
from repairer.source.project import join_files, split_files
from repairer.submissions import limits
from repairer.submissions.classwork import read_history, read_peers
from repairer.submissions.project import restore
from repairer.submissions.reading import from_texts, layout_of, read_submission
from repairer.submissions.saving import check_output, save
from repairer.submissions.submission import Place, Submission

TESTS = b"from app.main import run\nfrom app.people import Guest\nimport kit\n"
SUITE = Suite("pytest", (), "app.main", (("test_app.py", TESTS), ("kit.py", b"")))
COURSE = Assignment(SUITE)
APP = {
    "__init__.py": "",
    "main.py": "from .hall import (\n    seats,  # all of them\n)\n",
    "hall.py": "seats = 1\n",
    "people.py": "class Guest: ...\n",
}
REACHED = ["app/hall.py", "app/main.py", "app/people.py"]


def write(folder, files, prefix=""):
    for name, content in files.items():
        path = folder / (prefix + name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


@pytest.mark.parametrize("prefix", ["app/", "", "src/app/", "repo-main/app/", "my_app/"])
def test_files_are_named_as_the_tests_import_them(tmp_path, prefix):
    project = read_submission(write(tmp_path, APP, prefix), assignment=COURSE)

    assert list(split_files(project.source)) == REACHED
    assert project.place(2) == Place(1, None, f"{prefix}hall.py")
    assert project.helpers == (("__init__.py", b""),)
    assert len(project.lines) == project.source.count("\n")


def test_only_the_students_own_reached_modules_can_be_patched(tmp_path):
    write(tmp_path, APP, "app/")
    others = {"scratch.py": "def (", "data/seats.csv": "1", "kit.py": "mine", "solution.py": "x"}
    write(tmp_path, others | {"tests/test_app.py": "mine", "conftest.py": "mine", ".env": "x"})
    (tmp_path / "link.csv").symlink_to(tmp_path / "solution.py")
    course = replace(COURSE, rules=Rules(supplied_files=("app/people.*",)))

    project = read_submission(tmp_path, secret=[tmp_path / "solution.py"], assignment=course)

    assert list(split_files(project.source)) == REACHED[:2]
    carried = ["../data/seats.csv", "../scratch.py", "__init__.py", "people.py"]
    assert [path for path, _ in project.helpers] == carried


def test_a_script_that_the_tests_do_not_name_is_found():
    course = Assignment(Suite("pairs", (Case("1", "stdin", "1\n", "2\n"),)))
    files = {"game/run.py": "import board\nprint(1)", "game/board.py": "a = 1\n" * 9}

    project = from_texts("work", files, course)

    names = {path: member.name for path, member in project.members}
    assert names == {"student.py": "game/run.py", "board.py": "game/board.py"}


def test_a_patch_keeps_each_file_as_it_was_saved_and_git_applies_it(tmp_path):
    saved = {
        "hall.py": b"\xef\xbb\xbfseats = 1\r\nrows = 1",
        "people.py": b"# coding: cp1252\n'\xe9'\n",
    }
    write(tmp_path, APP | saved, "app/")
    project = read_submission(tmp_path, assignment=COURSE)

    _, files, diff = project.as_patch(project.source.replace("= 1", "= 2").replace("'\n", "!'\n"))
    patched = restore("x", project.to_bytes()).with_patch(PartialRepair(None, files, diff, 3, 1))
    environment = {"PATH": os.environ["PATH"], "GIT_CEILING_DIRECTORIES": str(tmp_path.parent)}
    patch = project.patch_file(patched)
    subprocess.run(["git", "apply"], input=patch, cwd=tmp_path, env=environment, check=True)

    assert list(files) == ["app/hall.py", "app/people.py"]
    assert (tmp_path / "app/hall.py").read_bytes() == saved["hall.py"].replace(b"1", b"2")
    assert (tmp_path / "app/people.py").read_bytes() == b"# coding: cp1252\n'\xe9!'\n"


def test_a_module_that_was_never_written_can_be_added():
    project = from_texts("work", {"app/people.py": "x = 1\n"}, COURSE)

    _, files, diff = project.as_patch(project.source.replace("main.py\n", "main.py\nrun = 1\n"))

    assert files == {"app/main.py": "run = 1\n"}
    assert diff.startswith("--- /dev/null\n+++ b/app/main.py\n")


def test_every_module_that_the_tests_take_a_name_from_can_be_added():
    project = from_texts("work", {"app/main.py": "x = 1\n"}, COURSE)

    assert split_files(project.source) == {"app/main.py": "x = 1\n", "app/people.py": ""}


def test_a_comment_cannot_pass_for_another_file():
    forged = join_files({"../evil.py": "x = 1\n"})
    assert split_files(Submission.from_text("a.py", forged).source) == {}
    assert list(split_files(from_texts("a", APP | {"hall.py": forged}, COURSE).source)) == REACHED


def test_the_output_is_a_whole_copy_and_the_submission_is_untouched(tmp_path):
    work = write(tmp_path / "work", APP | {"notes.md": "mine", ".git/HEAD": "x"})
    project = read_submission(work, assignment=COURSE)
    patched = project.patched(project.source.replace("= 1", "= 2"))

    for _ in range(2):
        save(work / "fixed", project, patched)

    assert sorted(os.listdir(work / "fixed")) == sorted([*APP, "notes.md"])
    assert [(work / name).read_text()[-2] for name in ("hall.py", "fixed/hall.py")] == ["1", "2"]
    for wrong, cause in ((work / "notes.md", "needs a folder"), (tmp_path, "holds the submission")):
        with pytest.raises(InputError, match=cause):
            check_output(wrong, work)


def test_peers_and_attempts_are_a_folder_each_at_any_depth(tmp_path):
    for prefix in ("2023/ada/app/", "2023/bo/", "2024/cy/src/app/"):
        write(tmp_path, APP, prefix)
    write(tmp_path, {"2023/loose.py": "x = 1\n"})

    peers, _ = read_peers(tmp_path, layout_of(COURSE))
    history, _ = read_history(tmp_path, layout_of(COURSE))

    assert [list(split_files(peer)) for peer in peers] == [REACHED, REACHED, [], REACHED]
    assert list(map(len, history)) == [3, 1]


def test_donors_get_the_submissions_files_and_an_equal_file_is_protected():
    project = from_texts("work", APP, COURSE)
    reference = from_texts("ref", APP | {"main.py": "import extra\n", "extra.py": "y = 1"}, COURSE)
    course = replace(COURSE, reference=reference.source, peers=("lone = 1\n",))

    fitted = fitted_to(course, project)

    assert [list(split_files(one)) for one in (fitted.reference, *fitted.peers)] == [REACHED] * 2
    assert fitted.rules.protected_files == {"app/people.py"}
    assert fitted_to(course, Submission.from_text("a.py", "a")).reference == "import extra\n"


def test_a_lone_file_brings_its_package_and_nothing_above_it(tmp_path):
    source = (
        "from .rates import a\nfrom ..base import b\nimport shop.cart.tax\nfrom ...answers import c"
    )
    names = ["shop/__init__", "shop/base", "shop/unused", "answers"]
    names += [f"shop/cart/{name}" for name in ("__init__", "rates", "tax")]
    write(tmp_path, {f"{name}.py": "" for name in names} | {"shop/cart/prices.py": source})

    helpers = read_submission(tmp_path / "shop/cart/prices.py").helpers

    assert list(dict(helpers)) == [
        "../__init__.py",
        "../base.py",
        "__init__.py",
        "rates.py",
        "tax.py",
    ]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"notes.md": "x"}, "work: holds no Python file"),
        ({"main.py": "\n"}, "work: holds no code"),
        ({"main.py": b"\0"}, r"main\.py: is a binary file"),
        ({"main.py": "open('big.csv')", "big.csv": "0" * 101}, r"work: needs more .* big\.csv"),
    ],
)
def test_an_unusable_folder_is_refused_by_name(tmp_path, monkeypatch, files, cause):
    monkeypatch.setattr(limits, "PROJECT_BYTES", 100)
    with pytest.raises(InputError, match=cause):
        read_submission(write(tmp_path / "work", files), assignment=COURSE)


def test_a_classmates_project_is_never_taken_for_the_courses(tmp_path, monkeypatch):
    examples = Path(__file__).parents[2]
    shutil.copytree(examples / "assignments/shop", tmp_path / "shop")
    shutil.copytree(examples / "testsuites/shop", tmp_path / "tests")
    monkeypatch.chdir(tmp_path)

    assignment, work = read_work(locate_parts(None, tests="tests"), "shop/submissions/pia")

    assert [part.name for part in work.parts] == ["shop/basket.py", "shop/prices.py"]
    assert not [path for path, _ in assignment.suite.files if "omar" in path]


def test_files_above_the_tested_module_run_with_it(tmp_path):
    tests = "from app.people.guest import NAME\ndef test_name():\n    assert NAME == 'Ada'\n"
    assignment = load_assignment(tests=write(tmp_path / "tests", {"test_guest.py": tests}))
    program = "NAME = open('app/name.txt').read()\n"
    files = {"app/__init__.py": "", "app/name.txt": "Ada", "app/people/guest.py": program}
    assert repair(files, assignment).status == "already_correct"
