"""`assignment.toml`, peers and history."""

import pytest

from repairer import InputError
from repairer.submissions import limits
from repairer.submissions.classwork import read_history, read_peers
from repairer.submissions.manifest import read_manifest


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def test_a_manifest_saved_on_windows_is_read(tmp_path):
    text = "tests = 'tests\\public'\r\ntolerance = 0.5\r\n[rules]\r\nbanned_names = ['max']\r\n"
    (tmp_path / "assignment.toml").write_bytes(text.encode("utf-16"))

    manifest = read_manifest(tmp_path)

    assert manifest.paths == {"tests": tmp_path / "tests" / "public"}
    assert manifest.settings == {"tolerance": 0.5}
    assert manifest.rules.banned_names == {"max"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("refrence = 'a.py'", "Did you mean 'reference'"),
        ("banned_names = []", r"under \[rules\]"),
        ("[rules]\ntests = 't'", r"above \[rules\]"),
        ("[rules]\nbanned_names = 'max'", "banned_names must be a list"),
        ("tests = 3", "tests must be text"),
        ("tests =\xa0't'", r"line 1.*\\xa0"),
        ("tests = ", "not valid TOML"),
    ],
)
def test_a_mistake_in_the_manifest_is_named(text, message, tmp_path):
    write(tmp_path, {"assignment.toml": text})
    with pytest.raises(InputError, match=rf"assignment\.toml: .*{message}"):
        read_manifest(tmp_path)


def test_peers_come_in_name_order_without_clutter(tmp_path):
    clutter = ["._a.py", "__MACOSX/a.py", ".ipynb_checkpoints/a.py", "b/test_a.py", "notes.txt"]
    write(tmp_path, dict.fromkeys(clutter, "junk"))
    write(tmp_path, {"c.py.txt": "c", "b/deep/hw.py": "b", "a.py": "a", "empty.py": ""})

    peers, (warning,) = read_peers(tmp_path)

    assert peers == ("a", "b", "c")
    assert "skipped 1" in warning
    assert "empty.py" in warning


def test_attempts_are_ordered_by_their_numbers(tmp_path):
    write(tmp_path, {"bo/10.py": "late", "bo/2.py": "early", "al/1.py": "only"})
    assert read_history(tmp_path) == ((("only",), ("early", "late")), ())


def test_history_without_a_folder_for_each_student_is_refused(tmp_path):
    write(tmp_path, {"1.py": "a"})
    with pytest.raises(InputError, match="a folder for each student"):
        read_history(tmp_path)


def test_too_many_peers_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "CLASS_PROGRAMS", 2)
    write(tmp_path, {"a.py": "a", "b.py": "b", "c.py": "c"})
    with pytest.raises(InputError, match="limit of 2 programs"):
        read_peers(tmp_path)
