"""Nothing that is projected, or trained on, says whose work it is."""

import json
import re

import pytest
from batching import Course
from reporting import row

from repairer.report.anonymity import redactor
from repairer.report.roster import Roster
from repairer.report.stored_batch import StoredBatch
from repairer.report.training import LABEL, REPAIR, training_chats
from repairer.submissions.course_systems import Student

CLASS = [
    Student("7654321", "garcialopezmaria"),
    Student("20417", "Søren de Holm"),
    Student("bli@example.org", "Li, Bo"),
]


@pytest.mark.parametrize(
    "text",
    [
        *("Maria Garcia Lopez", "Garcia-Lopez, María", "maria garcialopez", "MariaGarciaLopez"),
        *("s7654321", "ID_07654321", "A0123456X", "u20417", "who@example.com"),
        *("SOREN", "holm_soren", "sorenholm", "Bo Li", "boli", "bli", "sorenh"),
    ],
)
def test_a_name_or_id_is_hidden_however_it_is_written(text):
    assert not re.search(r"\w", re.sub("STUDENT|ID|_", "", Roster(CLASS).hide(text)))


@pytest.mark.parametrize("text", ["li = gar + max(de, 2041)", "print('Hello, World', 1000000007)"])
def test_ordinary_code_is_left(text):
    assert Roster([*CLASS, Student("1", "Max Print")]).hide(text) == text


def test_a_name_that_is_also_a_word_goes_only_from_the_students_own_text():
    rows = [row(str(n), "Line You", code=f"line = {n}\n") for n in range(5)]
    texts = redactor(rows)(rows[0])
    hint = "Line 2 is where You print 'Line You': `line = Line`."
    assert texts.ours(hint) == "Line 2 is where You print 'STUDENT STUDENT': `line = STUDENT`."


def test_training_data_is_sure_nameless_and_as_it_was_run():
    rows = [
        row("1", "Zoë Ash", code='"""Zoë"""\n# with Wren\nk = 1\n', confidence="high"),
        row("2", "Bo Li", code="k = 2\n", confidence="low"),
        row("3", "Cy Ray", code="print('Zoe Ash')\n", confidence="high"),
    ]
    chats = [[m["content"] for m in c["messages"]] for c in training_chats(StoredBatch.of(rows))]
    before = "```python\nprint(n + 1)\n...\n\nk = 1\n```"
    assert chats == [
        [LABEL, before, "logic"],
        [LABEL, "```python\nprint(n + 1)\nk = 2\n```", "logic"],
        [REPAIR, before, before.replace("+ 1", "+ 2")],
    ]


@pytest.mark.slow
def test_a_real_batch_names_neither_authors_nor_partners(tmp_path):
    wrong = "n = int(input())\nprint(n * 3)\n"
    course = Course(
        tmp_path,
        {
            "lovelaceada_771001_9001_hw.py": "Ada Lovelace s771001, with Wren Quill\n" + wrong,
            "turingalan_771002_9002_hw.py": 'print("Alan Turing and Grace Hopper")\n' + wrong,
            "hoppergrace_771003_9003_hw.py": "Partner: Yusuf\n" + wrong,
            "okoroniamh_771004_9004_hw.py": 'partner = "Tomasz Vale"\nniamh_n = lovelace + 1\n',
            "baptistezed_771005_9005_hw.py": 'raise ValueError("Zed Baptiste (id771005) quit")\n',
            "osakakenji_771006_9006_hw.py": "// Kenji Osaka\n" + wrong.replace("3", "2"),
        },
    )
    assert course.batch("--jobs", "1", "--proposers", "syntax,mutation").returncode == 0
    assert course.run("report", "out", "--anonymous").returncode == 0
    assert course.run("export", "out", "--as", "training", "--output", "t.jsonl").returncode == 0
    page = (course.out / "report-anonymous.html").read_text()
    data = re.search(r'type="application/json">(.*)</script>', page)[1]
    assert len(json.loads(data)["rows"]) == 6 and "Glance at an example" in page
    names = (
        r"\bada\b|lovelace|alan\b|turing|grace|hopper|niamh|okoro|\bzed\b|baptiste|kenji|osaka"
        r"|wren|quill|yusuf|tomasz|\bvale\b|77100"
    )
    assert re.findall(f"(?i).{{0,60}}(?:{names})", data + (tmp_path / "t.jsonl").read_text()) == []
