import json

import pytest

from repairer import InputError
from repairer.submissions.submission import Submission


def notebook(*sources: str) -> Submission:
    cells = [{"cell_type": "markdown", "metadata": {}, "source": ["# Caf\xe9"]}]
    cells += [
        {"cell_type": "code", "metadata": {}, "outputs": [], "source": source.splitlines(True)}
        for source in sources
    ]
    text = json.dumps({"cells": cells, "nbformat": 4}, indent=1, ensure_ascii=False) + "\n"
    return Submission.from_text("hw.ipynb", text)


def test_magics_and_foreign_cells_are_not_python():
    submission = notebook("%matplotlib inline\nx = (7\n     % 2)", "%%bash\nls -l", "if x:\n  !ls")
    scope = {}
    exec(submission.source, scope)
    assert scope["x"] == 1


def test_a_line_is_placed_in_its_cell():
    submission = notebook("a = 1\nb = 2", "", "c = 3\nd = 4")
    assert submission.place(submission.source.split("\n").index("d = 4") + 1) == (2, 4, None)


@pytest.mark.parametrize(
    ("cells", "program", "expected"),
    [
        (["%ls\na = 1", "b = 2"], "# %ls\na = 1\nb = 3\n", ["%ls\na = 1", "b = 3"]),
        (["%ls\na = 1", "b = 2"], "a = 1\nb = 2\n", ["%ls\na = 1", "b = 2"]),
        (["a = 1", "b = 2"], "import os\na = 1\nb = 2\n", ["import os\na = 1", "b = 2"]),
        (["a = 1", "b = 2"], "b = 2\n", ["", "b = 2"]),
        (
            ["def f():\n a = 1", "return a\nf()"],
            "def f():\n a = 1\n return a\nf()\n",
            ["def f():\n a = 1\n return a", "f()"],
        ),
    ],
)
def test_a_patch_changes_only_its_cells(cells, program, expected):
    assert notebook(*cells).patched(program).file.saved == notebook(*expected).file.saved


def test_a_cell_saved_as_one_text_stays_one_text():
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "source": "a = 1\nb = 2"}
    submission = Submission.from_text("hw.ipynb", json.dumps({"cells": [cell], "nbformat": 4}))

    patched = submission.patched(submission.source.replace("b = 2", "b = 3"))

    assert json.loads(patched.file.saved)["cells"] == [{**cell, "source": "a = 1\nb = 3"}]


@pytest.mark.parametrize("text", ["", "{", "[]", '{"cells": [1]}', '{"cells": []}', "[" * 10**5])
def test_a_broken_notebook_is_refused_by_name(text):
    with pytest.raises(InputError, match=r"^hw\.ipynb: "):
        Submission.from_text("hw.ipynb", text)


def test_otters_own_lines_are_no_part_of_the_program_and_stay():
    cells = ["import otter\ng = otter.Notebook()", "x = 1", "g.check('q1')", "g.export(\n pdf=0)"]
    submission = notebook(*cells)
    exec(submission.source, {})
    cells[1] = "x = 2\ny = 3"

    patched = submission.patched(submission.source.replace("x = 1", cells[1]))

    assert patched.file.saved == notebook(*cells).file.saved
