"""From a course system's download, through the instructor's notes, and back to the system."""

import csv
import io
import json
import re
import zipfile
from dataclasses import replace

import pytest
from batching import RIGHT, Course, write
from reporting import row

from repairer.core.errors import InputError
from repairer.report.gradebooks import Gradebook, canvas_sheet, moodle_sheet, participants
from repairer.report.uploads import canvas_upload
from repairer.submissions.submission import Submission

NO_COLON = "n = int(input())\nif n > 0\n    print(n * 2)\n"
UNCONVERTED = "text = input()\nprint(text * 2)\n"
BY_SEARCH = ("--proposers", "syntax,mutation", "--jobs", "1")


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def sheet(data):
    return list(csv.reader(io.StringIO(data.decode())))


def canvas_ids(name):
    """Canvas's rule: the first two all-digit fields are the user and one of their files."""
    return tuple(field for field in name.split("_") if field.isdigit())[:2]


def hidden_course(folder, programs):
    course = Course(folder, programs)
    write(folder / "tests", {"hidden.in": "8675309\n", "hidden.out": "17350618\n"})
    return course


@pytest.mark.slow
def test_canvas_from_download_to_upload(tmp_path, visit):
    course = hidden_course(
        tmp_path,
        {
            "ashzoe_101_9001_hw.py": NO_COLON,
            "libo_LATE_102_9002_hw.py": NO_COLON.replace("n ", "k ").replace("(n", "(k"),
            "raycy_103_9003_hw.py": UNCONVERTED,
            "fondi_104_9004_hw.py": RIGHT,
            "roeed_105_9005_essay.pdf": "%PDF",
        },
    )
    assert course.batch(*BY_SEARCH).returncode == 0
    page = visit(course.out / "report.html")
    page.locator(".card", has_text="no colon").locator("text=Write feedback").click()
    page.fill("#detail textarea", "Every `if` ends in a colon.\nSee lecture 2.")
    page.fill("#detail [name=credit]", "75")
    page.uncheck("#detail [name=hints]")
    page.keyboard.press("Escape")
    page.click("#students >> text=raycy")
    page.fill("#detail textarea", "Cy, come and see me.")
    page.keyboard.press("Escape")
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(course.out / "feedback.toml")

    write(tmp_path / "class", {"leefay_106_9006_hw.py": "# late\n" + NO_COLON.replace("0", "-9")})
    assert "Kept 4" in course.batch(*BY_SEARCH).stdout
    page.reload()
    assert page.is_visible("text=Edit feedback") and "not yet" not in page.inner_text("#saving")
    done = course.run("export", "out", "--as", "canvas", "--output", "up.zip", "--level", "2")
    assert done.returncode == 0 and "1 student with no mark" in done.stderr

    files = {canvas_ids(name): text for name, text in unzipped(tmp_path / "up.zip").items()}
    assert sorted(files) == [(str(100 + n), str(9000 + n)) for n in range(1, 7)]

    def having(text):
        return [user for (user, _), content in files.items() if text in content]

    assert having("# Every `if` ends in a colon.\n# See lecture 2.") == ["101", "102", "106"]
    assert having("see me") == having("Hint 2.") == having("raycy") == ["103"]
    assert having("Hint 3.") == having("8675309") == having("(int(text") == having("> 0:") == []
    assert files["103", "9003"].startswith(UNCONVERTED)
    marks = {line[1]: line[3] for line in sheet((tmp_path / "up-grades.csv").read_bytes())[1:]}
    assert marks == {"": "4", "101": "3", "102": "3", "103": "0", "104": "4", "106": "3"}


@pytest.mark.slow
def test_moodle_from_download_to_upload(tmp_path):
    course = hidden_course(
        tmp_path,
        {
            "Zoë Ash_11_assignsubmission_file_/hw.py": NO_COLON,
            "Bo_Li_12_assignsubmission_file_/hw.py": UNCONVERTED,
        },
    )
    notes = '[[group]]\nmistake = "missing_colon"\ntext = "Colons!"\ncredit = 50\n'
    write(tmp_path, {"mine.toml": notes + '[[group]]\nfix = "gone"\ntext = "?"\n'})
    assert "nobody here gets 1 note" in course.batch(*BY_SEARCH, "--feedback", "mine.toml").stderr
    given = ("export", "out", "--as", "moodle", "--output", "up.zip")
    assert course.run(*given, "--level", "1").returncode == 0
    rule = re.compile(r"[^_.~][^_]*_(\d+)_assignsubmission_file_?/[^/]+")
    files = {rule.fullmatch(name)[1]: text for name, text in unzipped(tmp_path / "up.zip").items()}
    assert [id for id in files if "Colons!" in files[id]] == ["11"]
    assert all("Hint 1." in t and "Hint 2." not in t and "8675309" not in t for t in files.values())
    assert sheet((tmp_path / "up-grades.csv").read_bytes())[1:] == [
        ["Participant 11", "Zoë Ash", "2", "-"],
        ["Participant 12", "Bo_Li", "0", "-"],
    ]
    course.run(*given, "--with-patch")
    assert "+if n > 0:" in "".join(unzipped(tmp_path / "up.zip").values())
    refused = course.run(*given[:3], "canvas", *given[4:])
    assert refused.returncode == 2 and "not of a Canvas download" in refused.stderr


def book(tmp_path, text):
    return Gradebook(write(tmp_path, {"book.csv": text}) / "book.csv")


CANVAS = """\
Student,ID,SIS User ID,Section,Quiz (7),Week 1 (8),Current Score
    Points Possible,,,,5.00,100.00,(read only)
"Ash, Zoë",101,z1,A,4,,80
"Li, Bo",102,b2,A,3,EX,60
"Ray, Cy",103,c3,B,2,55,40
"""


def test_a_canvas_gradebook_gets_one_column_scaled_and_keeps_the_excused(tmp_path):
    rows = [row("101"), row("102"), row("999", "Dropped Out")]
    data, notes = canvas_sheet(rows, "Week 1", book(tmp_path, CANVAS))
    assert sheet(data) == [
        ["Student", "ID", "SIS User ID", "Section", "Week 1 (8)"],
        ["    Points Possible", "", "", "", "100.00"],
        ["Ash, Zoë", "101", "z1", "A", "20"],
    ]
    assert "scaled to 100" in notes[0] and "no line for Dropped Out" in notes[1]
    with pytest.raises(InputError, match=r"give --column.*'Quiz \(7\)'"):
        canvas_sheet(rows, None, book(tmp_path, CANVAS))


@pytest.mark.parametrize(
    ("maximum", "mark", "note"), [("7,50", "1,5", "scaled to 7.5"), ("", "2", "are out of 10")]
)
def test_a_sheet_keeps_its_separators_and_a_missing_maximum_is_told(tmp_path, maximum, mark, note):
    text = f"ID;Student;Week 1 (8)\n;Points Possible;{maximum}\n101;Ash, Zoë;\n"
    data, notes = canvas_sheet([row("101")], "Week 1", book(tmp_path, text))
    assert data.decode().endswith(f"101;Ash, Zoë;{mark}\r\n") and note in notes[0]


def test_a_moodle_worksheet_in_another_language_is_filled_in(tmp_path):
    text = 'ID,Name,Bewertung,Bestwertung,Geändert\nTeilnehmer/in11,Zoë Ash,,"25,00",-\n'
    rows = [replace(row("11", "Zoe Ash"), platform="moodle")]
    worksheet = book(tmp_path, text)
    data, _ = moodle_sheet(rows, participants(rows, worksheet), "Bewertung", worksheet)
    assert sheet(data)[1] == ["Teilnehmer/in11", "Zoë Ash", "5", "25,00", "-"]


def test_a_groups_id_is_never_taken_for_a_participants(tmp_path):
    people = [(11, "Zoë Ash", "Blue"), (12, "Bo Li", "Red"), (13, "Cy Ray", "Red")]
    lines = "".join(f"Participant {n},{name},{group},\n" for n, name, group in people)
    worksheet = book(tmp_path, "Identifier,Full name,Group,Grade\n" + lines)
    for platform in ("moodle", "moodle-group"):  # a download may not show that it is by groups
        rows = [replace(row("11", "Red"), platform=platform)]
        assert list(participants(rows, worksheet)) == ["12", "13"]
    with pytest.raises(InputError, match="no participant ids"):
        participants(rows, None)


def test_canvas_gets_a_file_of_the_kind_that_was_handed_in():
    cells = [{"cell_type": "code", "source": "x = 1", "id": "a", "metadata": {}}]
    notebook = Submission.from_text("a_7_101_90_hw.ipynb", json.dumps({"cells": cells}))
    rows = [
        replace(row("101"), submission=notebook, download_name=notebook.name),
        replace(row("102"), download_name="b_102_91_work.zip"),
    ]
    files = canvas_upload(rows, lambda one: "<b>Hello</b>\n")
    assert list(map(canvas_ids, files)) == [("101", "90"), ("102", "91")]
    cell, archive = json.loads(next(iter(files.values())))["cells"][-1], files["b_102_91_work.zip"]
    assert (cell["cell_type"], cell["source"]) == ("raw", ["<b>Hello</b>\n"])
    assert unzipped(io.BytesIO(archive)) == {"feedback.txt": "<b>Hello</b>\n"}
