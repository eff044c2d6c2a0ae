"""Each course system's download, as a folder and as a zip."""

import io
import json
import zipfile

import pytest
from batching import write

from repairer.core.errors import InputError
from repairer.core.suite import Case, Suite
from repairer.source.project import split_files
from repairer.submissions import limits
from repairer.submissions.exports import read_export
from repairer.submissions.submission import Submission
from repairer.submissions.term import read_term

SUITE = Suite(
    "pytest", (Case("t", "call", "double(1)", "2"),), "hw", (("test_hw.py", b""), ("kit.py", b""))
)
A, B, C = (f"def double(x):\n    return x * {n}\n" for n in (1, 2, 3))
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": A.rstrip()}]})
METADATA = """\
---
submission_11:
  :submitters:
  - {":name": Zoë Ash, ":sid": '007', ":email": z@example.org}
  - :name: Bo Li
    :sid:
    :email: bo@example.org
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: 2024-01-01 10:00:00 Z
submission_12:
  :submitters:
  - :name: Cy Fox
    :sid: '9'
"""


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


# The files, and for each student: id, name, earlier attempts, and the program or None.
EXPORTS = {
    "loose files": (
        {
            "ada.py": A,
            "hw (1).py": B,
            "cy.py.txt": C,
            "di.pdf": "%PDF",
            "ed.zip": zipped({"work/hw.py": B, "__MACOSX/work/._hw.py": "x"}),
            "README.txt": "x",
            "._ada.py": "x",
        },
        [("ada", "", A), ("cy", "", C), ("di", "", None), ("ed", "", B), ("hw (1)", "", B)],
    ),
    "numbers that are no ids": (
        {f"lab_01_{n}_v.py": A for n in (10, 11)} | {"lab_02_10_v.py": B, "lab_03_10_v.py": C},
        [
            ("lab_01_10_v", "", A),
            ("lab_01_11_v", "", A),
            ("lab_02_10_v", "", B),
            ("lab_03_10_v", "", C),
        ],
    ),
    "folders": (
        {
            "ada/src/hw.py": A,
            "ada/scratch.py": B,
            "bo/mine.py": B,
            "bo/kit.py": C,
            "bo/test_hw.py": C,
            "bo/longer.py": "print('this defines no function that the tests call')\n",
            "cy/notes.md": "x",
            "di/attempt10.py": C,
            "di/attempt2.py": B,
            "ed/hw.py": A,
            "ed/hw (1).py": B,
        },
        [("ada", "", A), ("bo", "", B), ("cy", "", None), ("di", "", B, C), ("ed", "", A, B)],
    ),
    "canvas": (
        {
            "de_la_cruzjosé_LATE_101_9001_hw-1.py": A,
            "libo_102_9002_hw-1.py": B,
            "libo_102_10003_hw-2.py": "print('another exercise, and not a later attempt')\n",
            "orrdi_104_9004_hw-0a1b2c3d-1111-2222-3333-444455556666.py": C,
            "orrdi_104_9005_draft.py": A + "# longer\n",
            "foxcy_103_text.html": "x",
        },
        [
            ("101", "de_la_cruzjosé", A),
            ("102", "libo", B),
            ("103", "foxcy", None),
            ("104", "orrdi", C),
        ],
    ),
    "canvas-anonymous": (
        {
            "anon_aB3x9_901_hw.py": A,
            "anon_aB3x9_902_notes.pdf": "x",
            "LATE_anon_12345_903_hw-1.py": B,
            "anon_zz9Zz_text.html": "x",
        },
        [("12345", "", B), ("aB3x9", "", A), ("zz9Zz", "", None)],
    ),
    "canvas-quiz": (
        {
            "ash_zoe101_question_77_901_hw.py": A,
            "ash_zoe101_question_78_902_hw.py": "print('the answer to another question')\n",
            "li_bo102_question_77_903_hw.py": B,
        },
        [("101", "ash_zoe", A), ("102", "li_bo", B)],
    ),
    "canvas by group": (
        {"team_12_101_901_hw.py": A, "team_13_LATE_102_902_hw.py": B, "team3_103_903_01_hw.py": C},
        [("101", "team_12", A), ("102", "team_13", B), ("103", "team3", C)],
    ),
    "moodle-group": (
        {"Owls_7_assignsubmission_file/hw.py": A, "Default group__assignsubmission_file/hw.py": B},
        [("7", "Owls", A), ("Default group", "Default group", B)],
    ),
    "vpl": (
        {
            "Ash Zoë 7 zash/2024-01-01-10-00-00/hw.py": A,
            "Ash Zoë 7 zash/2024-01-02-09-00-00/hw.py": B,
            "Ash Zoë 7 zash/2024-01-02-09-00-00.ceg/vpl_run.py": C,
            "Li Bo 8 bli/2024-01-01-10-00-00.ceg/grade.txt": "0",
        },
        [("7", "Ash Zoë", A, B), ("8", "Li Bo", None)],
    ),
    "d2l": (
        {
            "101-500 - Zoë Ash - Sep 30, 2025 1022 PM/hw.py": A,
            "101-500 - Zoë Ash - Oct 9, 2025 1205 AM/hw.py": B,
            "101-500 - Zoë Ash - Oct 9, 2025 915 AM/hw.py": C,
            "102-500 - 20240017 - Bo Li-Wu - 10 October 2025 1315 - hw - final.py": A,
            "index.html": "x",
        },
        [("101", "Zoë Ash", A, B, C), ("102", "Bo Li-Wu", A)],
    ),
    "gradescope with placeholders": (
        {
            "submission_1/hw.py": A,
            "submission_2/hw.py": B,
            "submission_metadata.yml": (
                "submission_1: {':submitters': [{':name': Al, ':sid': '0', ':email': a@b.org}]}\n"
                "submission_2: {':submitters': [{':name': Al, ':sid': '0'}, {':name': Bo}]}\n"
            ),
        },
        [("a@b.org", "Al", A), ("submission_2", "Al", B), ("submission_2-2", "Bo", B)],
    ),
    "moodle": (
        {
            "Zoë Ash_7_assignsubmission_file/hw.py": A,
            "Bo Li_8_assignsubmission_file_hw.py": B,
            "Cy Fox_9_assignsubmission_onlinetext_/onlinetext.html": "x",
            "emailed.py": C,
        },
        [("7", "Zoë Ash", A), ("8", "Bo Li", B), ("9", "Cy Fox", None), ("emailed", "", C)],
    ),
    "gradescope": (
        {"export/submission_11/hw.py": A, "export/submission_metadata.yml": METADATA},
        [("007", "Zoë Ash", A), ("9", "Cy Fox", None), ("bo@example.org", "Bo Li", A)],
    ),
    "blackboard": (
        {
            "HW_1_z_ash_attempt_2024-01-01-10-00-00.txt": "Name: Zoë Ash (z_ash)\r\n",
            "HW_1_z_ash_attempt_2024-01-01-10-00-00_first.py": A,
            "HW_1_z_ash_attempt_2024-01-02-09-00-00_all.zip": zipped({"hw.py": B}),
            "HW_1_b_li_attempt_2024-01-01-11-00-00_hw.py": C,
        },
        [("b_li", "", C), ("z_ash", "Zoë Ash", A, B)],
    ),
    "nbgrader": (
        {
            "source/week1/hw.ipynb": NOTEBOOK,
            "submitted/ada/week1/hw.ipynb": NOTEBOOK,
            "submitted/ada/week1/.ipynb_checkpoints/hw.ipynb": "x",
            "submitted/bo/week2/hw.ipynb": NOTEBOOK,
        },
        [("ada", "", Submission.from_text("hw.ipynb", NOTEBOOK).source), ("bo", "", None)],
    ),
}


def uploads_of(path):
    return read_export(path, SUITE, "week1").uploads


@pytest.mark.parametrize("packing", ["folder", "zip", "zipped folder"])
@pytest.mark.parametrize("layout", EXPORTS)
def test_every_student_gets_a_row(tmp_path, layout, packing):
    files, expected = EXPORTS[layout]
    if packing == "zipped folder" and layout != "gradescope":
        files = {f"download/{name}": content for name, content in files.items()}
    write(tmp_path, files if packing == "folder" else {"all.zip": zipped(files)})
    uploads = uploads_of(tmp_path if packing == "folder" else tmp_path / "all.zip")
    found = [(*u.student, *u.earlier, u.submission and u.submission.source) for u in uploads]
    assert found == expected
    assert all(u.submission or u.problem.endswith("no Python file") for u in uploads)
    assert not any(upload.warnings for upload in uploads)
    if layout.startswith(("canvas", "moodle")):
        assert uploads[0].platform == layout.split()[0]
        assert {u.download_name for u in uploads} <= {p.split("/")[0] for p in EXPORTS[layout][0]}


def test_attempts_are_not_ordered_by_guess(tmp_path):
    files = {f"1-5 - Al - 3 {month} 2025 1022/hw.py": A for month in ("avril", "mai")}
    with pytest.raises(InputError, match="only by English dates"):
        uploads_of(write(tmp_path, files))


def test_helpers_and_data_come_along_but_links_do_not(tmp_path):
    program = "import tools, kit, leak\nopen('words.txt')\n"
    files = {"hw.py": program, "tools.py": "import more", "more.py": "x = 1", "words.txt": "a"}
    write(tmp_path / "class/ada", files | {"kit.py": "mine", "unused.txt": "b"})
    (tmp_path / "class/ada/leak.py").symlink_to(write(tmp_path, {"ref.py": B}) / "ref.py")
    [upload] = uploads_of(tmp_path / "class")
    assert [part.name for part in upload.submission.parts] == ["hw.py", "more.py", "tools.py"]
    assert [name for name, _ in upload.submission.helpers] == ["unused.txt", "words.txt"]
    assert upload.path == "ada"


def test_a_loose_zip_brings_its_own_helpers(tmp_path):
    write(tmp_path, {"ada.zip": zipped({"hw.py": "import tools", "tools.py": A}), "tools.py": B})
    assert split_files(uploads_of(tmp_path)[0].submission.source)["tools.py"] == A


def test_a_loose_file_takes_its_helpers_from_beside_it(tmp_path):
    write(tmp_path, {"ada.py": "import tools\nopen('a.csv')", "tools.py": B, "a.csv": "1"})
    helpers = uploads_of(tmp_path)[0].submission.helpers
    assert helpers == (("a.csv", b"1"), ("tools.py", B.encode()))


def test_only_the_latest_attempt_at_a_project_is_read(tmp_path):
    files = {"hw.py": "import tools", "tools.py": A}
    write(tmp_path / "ada/attempt2", files)
    write(tmp_path / "ada/attempt10", files | {"tools.py": B})
    upload, _ = uploads_of(write(tmp_path, {"bo.py": A}))
    assert (upload.path, upload.submission.parts[1].source) == ("ada/attempt10", B)


def test_a_guess_between_programs_is_said(tmp_path):
    [upload] = uploads_of(write(tmp_path, {"ada/one.py": A, "ada/two.py": B + "# longer\n"}))
    assert upload.warnings == ("took ada/two.py for the program, out of 2",)


@pytest.mark.parametrize("name", ["../up.py", "/root.py", "a\\..\\..\\up.py", "C:/drive.py"])
def test_a_zip_that_escapes_is_refused(tmp_path, name):
    write(tmp_path, {"all.zip": zipped({"ada.py": A, name: B})})
    with pytest.raises(InputError, match=r"all\.zip: holds .* outside its folder"):
        uploads_of(tmp_path / "all.zip")


def test_a_zip_that_inflates_too_far_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "EXPORT_BYTES", 10**6)
    write(tmp_path, {"all.zip": zipped({"ada.py": A, "big.txt": "0" * 10**6})})
    with pytest.raises(InputError, match="inflates past the limit of 1 MB"):
        uploads_of(tmp_path / "all.zip")


def test_one_students_bad_file_is_only_their_problem(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 10**6)
    files = {
        "a.zip": zipped({"../hw.py": A}),
        "b.zip": zipped({"hw.py": A, "big": "0" * 10**6}),
        "c.zip": zipped({"hw.py": A})[:30],
        "d.zip": zipped({"deeper.zip": zipped({"hw.py": A})}),
        "e.py": b"\0\1",
        "f.py": "",
        "g.py": A,
    }
    *bad, good = uploads_of(write(tmp_path, files))
    causes = ["outside", "inflates", "damaged", "no Python file", "binary", "no code"]
    assert all(cause in upload.problem for cause, upload in zip(causes, bad, strict=True))
    assert good.submission.source == A


def test_nbgrader_does_not_guess_the_assignment(tmp_path):
    write(tmp_path, EXPORTS["nbgrader"][0])
    with pytest.raises(InputError, match="holds the assignments week1, week2"):
        read_export(tmp_path, SUITE, "other")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "lists no assignments"),
        ("tests = 't'", "must be a table"),
        ("[a]\ntests = 't'", "needs submissions"),
        ("[a]\nsubmission = 's'", "Did you mean 'submissions'"),
    ],
)
def test_a_bad_term_file_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read_term(write(tmp_path, {"term.toml": text}) / "term.toml")
