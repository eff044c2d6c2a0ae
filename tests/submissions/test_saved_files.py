"""Files as students save them: read alike, patched in their own style, with a diff git applies."""

import codecs
import os
import subprocess
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from repairer import InputError
from repairer.source.decoding import decode
from repairer.source.diffs import changed_spans
from repairer.source.tokens import tokenize
from repairer.submissions import limits
from repairer.submissions.files import write_atomically
from repairer.submissions.reading import read_submission
from repairer.submissions.submission import Submission

WRONG = "# caf\xe9\nx = 1\nprint(x - 1)\n"
RIGHT = WRONG.replace("x - 1", "x + 1")

SAVERS = {
    "utf-8": str.encode,
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed ends": lambda text: text.replace("\n", "\r\n", 1).encode(),
    "windows-1252": lambda text: text.encode("cp1252"),
    "coding line": lambda text: b"# coding: mac-roman\n" + text.encode("mac-roman"),
    "false coding line": lambda text: b"# coding: ascii\n" + text.encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "utf-16-le": lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
}

code_like = st.text(st.sampled_from(list("ab1 \t\n\n\r\f\x85\u2028\\'\"#(-+@\xe9")), max_size=30)


def git_apply(folder: Path, diff: bytes) -> None:
    environment = {"PATH": os.environ["PATH"], "GIT_CEILING_DIRECTORIES": str(folder.parent)}
    command = ["git", "apply", "--whitespace=nowarn"]
    subprocess.run(command, input=diff, cwd=folder, env=environment, check=True)


@pytest.mark.parametrize("style", SAVERS)
def test_a_patched_file_is_saved_as_the_original_was(style, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path, save = Path("hw (1).py"), SAVERS[style]
    path.write_bytes(save(WRONG))
    submission = read_submission(path)
    assert WRONG.rstrip() in submission.source

    patched = submission.patched(submission.source.replace("x - 1", "x + 1"))

    assert patched.to_bytes() == save(RIGHT)
    if not style.startswith("utf-16"):  # which git takes for binary
        git_apply(tmp_path, submission.diff(patched).encode(submission.file.encoding))
        assert path.read_bytes() == save(RIGHT)


@given(before=code_like, after=code_like, name=st.sampled_from(["a.py", 'a "b".py', "\xe9 \t.py"]))
def test_the_diff_turns_the_file_into_the_repaired_text(before, after, name, tmp_path_factory):
    folder = tmp_path_factory.mktemp("diff")
    submission = Submission.from_text(name, "x" + before)
    patched = submission.patched(decode(("y" + after).encode()).text)
    (folder / name).write_bytes(submission.to_bytes())

    git_apply(folder, submission.diff(patched).encode())

    assert (folder / name).read_bytes() == patched.file.saved.encode()


@given(st.binary(max_size=40) | code_like.map(str.encode))
def test_any_bytes_survive_decoding_and_encoding(data):
    decoded = decode(data)
    assert decoded.encode(decoded.text) == data


@given(st.text() | code_like, st.text() | code_like)
def test_tokens_and_marks_lie_in_order_within_any_text(before, after):
    tokens = [token for token in tokenize(before) if token.kind not in ("newline", "indent")]
    assert all(before[token.start : token.end] == token.text for token in tokens)
    for text, spans in zip((before, after), changed_spans(before, after), strict=True):
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        assert edges == sorted(edges)


def test_only_the_changed_word_of_a_string_is_marked():
    assert changed_spans('print("helo you")', 'print("hello you")') == ([(7, 11)], [(7, 12)])


def test_a_character_that_the_encoding_lacks_is_escaped():
    assert decode(b"# \xe9\n").encode("# \xe9\n'\u03c0'\n") == b"# \xe9\n'\\u03c0'\n"


def test_a_coding_line_is_true_of_the_program_and_of_the_patched_file():
    submission = Submission.from_decoded("a.py", decode(b"# coding: latin-1\nx = '\xe9'\n"))
    scope = {}
    exec(submission.source.encode(), scope)

    patched = submission.patched("import os\n" + submission.source)

    assert scope["x"] == "\xe9"
    assert patched.to_bytes() == b"# coding: latin-1\nimport os\nx = '\xe9'\n"


REFUSED = {
    "holds no code": b" \n\n",
    "binary": b"PK\x03\x04\x00\x00",
    "limit of 1 MB": b"#" * (limits.TEXT_FILE_BYTES + 1),
    "limit of 10,000 lines": b"x = 1\n" * (limits.PROGRAM_LINES + 1),
    "limit of 500 levels": b"x = " + b"1 + " * limits.NESTING + b"1",
    "too many nested": b"(" * 300 + b")" * 300,
    "Python cannot read it|nested": b"x = " + b"-" * 100_000 + b"1",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_an_unusable_file_is_refused_by_name(cause, tmp_path):
    (tmp_path / "bad.py").write_bytes(REFUSED[cause])
    with pytest.raises(InputError, match=rf"bad\.py: .*(?:{cause})"):
        read_submission(tmp_path / "bad.py")


def test_a_pipe_is_refused_without_waiting_for_it(tmp_path):
    os.mkfifo(tmp_path / "pipe.py")
    with pytest.raises(InputError, match="not a regular file"):
        read_submission(tmp_path / "pipe.py")


def test_helpers_are_the_students_own_imports_and_nothing_secret(tmp_path):
    folder = tmp_path / "work"
    (folder / "shapes").mkdir(parents=True)
    (folder / "main.py").write_text("import util, random, solution, link\nif x\n")
    (folder / "util.py").write_text("from shapes.square import area\n")
    for name in ("shapes/square", "random", "solution", "classmate", "../private"):
        (folder / f"{name}.py").write_text("x = 1\n")
    (folder / "link.py").symlink_to(tmp_path / "private.py")

    submission = read_submission(folder / "main.py", secret=[folder / "solution.py"])

    assert [name for name, _ in submission.helpers] == ["shapes/square.py", "util.py"]


def test_writing_keeps_permissions_and_links(tmp_path):
    target, link = tmp_path / "target.py", tmp_path / "link.py"
    target.write_text("old")
    target.chmod(0o750)
    link.symlink_to(target)

    write_atomically(link, b"new")

    assert (target.read_text(), target.stat().st_mode & 0o777) == ("new", 0o750)
    assert link.is_symlink()


def test_a_failed_write_leaves_the_file_as_it_was(tmp_path, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    target = tmp_path / "target.py"
    target.write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)

    with pytest.raises(InputError, match="no space left"):
        write_atomically(target, b"new")

    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
