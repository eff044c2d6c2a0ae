"""From all that a student handed in to the one program or project to repair."""

import posixpath
import re
from dataclasses import dataclass, replace

from repairer.core.errors import InputError
from repairer.submissions import limits
from repairer.submissions.archives import File, Files, unzip
from repairer.submissions.classwork import counting_order
from repairer.submissions.course_systems import Student
from repairer.submissions.folders import PROGRAM_NAME, Layout, rank_programs, source_or_blank
from repairer.submissions.helpers import find_helpers
from repairer.submissions.layouts import Bundle
from repairer.submissions.submission import Submission, read_file

_COPY = re.compile(r" ?\((\d+)\)(?=\.)")  # as in `hw (1).py`
_ATTEMPT = re.compile(r"(?:^|(?<=/))(?:attempt|try|v|version)?[ _-]?\d+(?:/|(?=\.))", re.IGNORECASE)
_ATTEMPT_FOLDER = re.compile(  # up to the end of the last one
    r"(?:.*/)?(?:(?:attempt|try|v|version)?[ _-]?\d+|[^/]*\.zip)/", re.IGNORECASE
)
_MOST_COMPARED = 50  # programs of one student that are read to choose among them


@dataclass(frozen=True)
class Upload:
    """One row of a batch. It has a submission, or else a problem."""

    student: Student
    path: str
    submission: Submission | None = None
    problem: str | None = None
    warnings: tuple[str, ...] = ()
    earlier: tuple[str, ...] = ()  # the programs of earlier attempts, oldest first
    platform: str = "plain"  # the course system, and the kind of its download
    download_name: str = ""  # of the student's file or folder there


def read_upload(bundle: Bundle, layout: Layout) -> Upload:
    *before, last = (_read_attempt(bundle, key, layout) for key in sorted(bundle.attempts))
    earlier = [attempt.submission.source for attempt in before if attempt.submission]
    return replace(
        last,
        earlier=(*earlier, *last.earlier),
        platform=bundle.platform,
        download_name=last.path.removeprefix(bundle.around).partition("/")[0],
    )


def _read_attempt(bundle: Bundle, attempt: str, layout: Layout) -> Upload:
    upload = Upload(bundle.student, bundle.path)
    try:
        files, refusals = _with_zips_opened(bundle.attempts[attempt])
        programs = _programs(files, layout)
        if not programs:
            raise InputError(refusals[0] if refusals else f"{bundle.path}: no Python file")
        chosen, doubtful = _choose(programs, files, layout)
        *older, name = programs[chosen]
        upload = replace(upload, path=files[name].path)
        submission = _project(name, files, layout)
        if submission is None:
            beside = bundle.neighbours if name in bundle.neighbours else files
            submission = _lone_program(name, beside, layout)
        else:
            older = []  # one file of a project is no attempt at it
        upload = replace(upload, path=submission.name)
        if doubtful and len(submission.parts) < len(programs):
            refusals.append(f"took {files[name].path} for the program, out of {len(programs)}")
        for part in submission.parts:
            limits.check_nesting(part.name, part.source)
    except InputError as error:
        return replace(upload, problem=str(error))
    return replace(
        upload,
        submission=submission,
        warnings=tuple(refusals),
        earlier=tuple(filter(None, (source_or_blank(name, files) for name in older))),
    )


def _project(program: str, files: Files, layout: Layout) -> Submission | None:
    """The attempt that holds the program, if the tests reach several of its modules."""
    attempt = found[0] if (found := _ATTEMPT_FOLDER.match(program)) else ""
    latest = {
        _COPY.sub("", name.removeprefix(attempt)): files[name]
        for name in sorted(files, key=_age)
        if name.startswith(attempt) and not name.lower().endswith(".zip")
    }
    if sum(name.endswith(".py") for name in latest) < 2:
        return None
    path, within = files[program].path, "/" + program.removeprefix(attempt)
    project = layout.project(path.removesuffix(within), latest, _COPY.sub("", within[1:]))
    return project if len(project.parts) > 1 else None


def _lone_program(name: str, files: Files, layout: Layout) -> Submission:
    def lookup(relative: str) -> File | None:
        path = posixpath.normpath(posixpath.join(posixpath.dirname(name), relative))
        return None if path == name or relative in layout.course_files else files.get(path)

    submission = read_file(files[name])
    helpers = find_helpers(files[name].path, submission.source, lookup, data=True)
    return replace(submission, helpers=helpers)


def _with_zips_opened(files: Files) -> tuple[Files, list[str]]:
    opened, refusals = dict(files), []
    for name, file in files.items():
        if name.lower().endswith(".zip"):
            try:
                opened |= {name + inner.path[len(file.path) :]: inner for inner in unzip(file)}
            except InputError as error:
                refusals.append(str(error))
    return opened, refusals


def _programs(files: Files, layout: Layout) -> dict[str, list[str]]:
    """The versions of each program, oldest first, under the name that they share."""
    module = posixpath.basename(layout.module)
    supplied = set(map(posixpath.basename, layout.course_files))
    programs: dict[str, list[str]] = {}
    for name in sorted(files, key=_age):
        base = posixpath.basename(name)
        is_ours = base in supplied and len(files) > 1  # a repository has its own copy of the tests
        if base == f"{module}.py" or (PROGRAM_NAME.fullmatch(base) and not is_ours):
            shared = _ATTEMPT.sub("", _COPY.sub("", name)).removesuffix(".txt")
            programs.setdefault(shared, []).append(name)
    return programs


def _age(name: str) -> tuple[int, object, int]:
    copy = _COPY.search(name)
    return name.count("/"), counting_order(_COPY.sub("", name)), int(copy[1]) if copy else 0


def _choose(programs: dict[str, list[str]], files: Files, layout: Layout) -> tuple[str, bool]:
    """The program that the tests are for, and whether that was a guess."""
    module = posixpath.basename(layout.module).casefold()
    named = [name for name in programs if _stem(name).casefold() == module] or list(programs)
    if len(named) == 1:
        return named[0], False
    sources = {name: source_or_blank(programs[name][-1], files) for name in named[:_MOST_COMPARED]}
    (first, evidence), (_, rival), *_ = rank_programs(sources, layout.functions)
    return first, evidence == rival


def _stem(name: str) -> str:
    return posixpath.splitext(posixpath.basename(name))[0]
