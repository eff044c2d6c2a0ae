"""Each student's feedback, in the zip that their course system hands out to them."""

import io
import json
import posixpath
import re
import zipfile
from collections.abc import Callable, Mapping, Sequence

from repairer.report.student_result import StudentResult

Feedback = Callable[[StudentResult], str]

_RULE = "-" * 70
_EPOCH = (1980, 1, 1, 0, 0, 0)  # so that the same feedback gives the same bytes


def canvas_upload(rows: Sequence[StudentResult], feedback: Feedback) -> dict[str, bytes]:
    """Canvas takes the first two all-digit fields of a name for the user and one of their files.

    It shows the upload under that file's name, so ours is a file of the same kind where it can be.
    """
    files = {}
    for row in rows:
        pattern = rf"(.*?)_{re.escape(row.student.id)}_(\d+)_(.+)"
        if found := re.fullmatch(pattern, posixpath.basename(row.download_name), re.DOTALL):
            who = "_".join(f"x{f}" if f.isdigit() else f for f in _harmless(found[1]).split("_"))
            name, data = _same_kind(row, _harmless(found[3]), feedback(row))
            files[f"{who}_{row.student.id}_{found[2]}_{name}"] = data
    return files


def moodle_upload(
    by_participant: Mapping[str, StudentResult], feedback: Feedback
) -> dict[str, bytes]:
    """Moodle splits a folder's name at underscores, and skips one that starts with `.` or `~`."""
    files = {}
    for id, row in by_participant.items():
        name = _harmless(row.student.name).replace("_", " ").lstrip(".~ ") or "Participant"
        files[f"{name}_{id}_assignsubmission_file_/feedback.txt"] = feedback(row).encode()
    return files


def zipped(files: Mapping[str, bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name, _EPOCH)
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _harmless(name: str) -> str:
    return re.sub(r"[/\\\x00-\x1f\ud800-\udfff]", "-", name)


def _same_kind(row: StudentResult, name: str, text: str) -> tuple[str, bytes]:
    if name.lower().endswith(".zip"):
        return name, zipped({"feedback.txt": text.encode()})
    parts = row.submission.parts if row.submission else ()
    named = [part for part in parts if posixpath.basename(part.name) in (row.download_name, name)]
    if not named:
        return "feedback.txt", text.encode()
    program = named[0]
    if program.notebook:
        return name, _with_cell(program.file.text, text).encode()
    # At the end, so that the lines which the hints name keep their numbers.
    comments = "".join(f"# {line}".rstrip() + "\n" for line in (_RULE, *text.split("\n")[:-1]))
    return name, f"{program.source.rstrip()}\n\n\n{comments}".encode(errors="backslashreplace")


def _with_cell(saved: str, text: str) -> str:
    """A raw cell, in which no text is markup."""
    notebook = json.loads(saved)
    cell = {"cell_type": "raw", "metadata": {}, "source": text.splitlines(keepends=True)}
    has_ids = any("id" in other for other in notebook["cells"])
    notebook["cells"].append({**cell, "id": "repairer-feedback"} if has_ids else cell)
    return json.dumps(notebook, indent=1)
