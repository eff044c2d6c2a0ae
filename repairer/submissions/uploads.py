"""From all that a student handed in to the one program to repair, with the files that it needs."""

import posixpath
import re
import sys
from dataclasses import dataclass, replace

from repairer.core.errors import InputError
from repairer.core.search import tested_functions
from repairer.core.suite import Suite
from repairer.source.decoding import decode
from repairer.submissions import limits
from repairer.submissions.archives import File, unzip
from repairer.submissions.classwork import PROGRAM_NAME, counting_order
from repairer.submissions.helpers import Helpers, imported_names
from repairer.submissions.layouts import Bundle, Files, Student
from repairer.submissions.submission import Submission

_COPY = re.compile(r" ?\((\d+)\)(?=\.)")  # as in `hw (1).py`
_ATTEMPT = re.compile(r"(?:^|(?<=/))(?:attempt|try|v|version)?[ _-]?\d+(?:/|(?=\.))", re.IGNORECASE)
_QUOTED_FILE = re.compile(r"""["'](?:\./)?([\w ./-]+\.\w+)["']""")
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


def read_upload(bundle: Bundle, suite: Suite) -> Upload:
    *before, last = (_read_attempt(bundle, key, suite) for key in sorted(bundle.attempts))
    earlier = [attempt.submission.source for attempt in before if attempt.submission]
    return replace(last, earlier=(*earlier, *last.earlier))


def _read_attempt(bundle: Bundle, attempt: str, suite: Suite) -> Upload:
    upload = Upload(bundle.student, bundle.path)
    try:
        files, refusals = _with_zips_opened(bundle.attempts[attempt])
        programs = _programs(files, suite)
        if not programs:
            raise InputError(refusals[0] if refusals else f"{bundle.path}: no Python file")
        chosen, doubtful = _choose(programs, files, suite)
        *older, name = programs[chosen]
        upload = replace(upload, path=files[name].path)
        if doubtful:
            refusals.append(f"took {upload.path} for the program, out of {len(programs)}")
        submission = _read(files[name])
        limits.check_nesting(submission.name, submission.source)
        beside = bundle.neighbours if name in bundle.neighbours else files
        helpers = _helpers(name, submission.source, beside, suite)
    except InputError as error:
        return replace(upload, problem=str(error))
    return replace(
        upload,
        submission=replace(submission, helpers=helpers),
        warnings=tuple(refusals),
        earlier=tuple(filter(None, (_source(files[name]) for name in older))),
    )


def _with_zips_opened(files: Files) -> tuple[Files, list[str]]:
    opened, refusals = dict(files), []
    for name, file in files.items():
        if name.lower().endswith(".zip"):
            try:
                opened |= {name + inner.path[len(file.path) :]: inner for inner in unzip(file)}
            except InputError as error:
                refusals.append(str(error))
    return opened, refusals


def _programs(files: Files, suite: Suite) -> dict[str, list[str]]:
    """The versions of each program, oldest first, under the name that they share."""
    module = suite.module.rpartition(".")[2]
    supplied = {posixpath.basename(path) for path, _ in suite.files} - {f"{module}.py"}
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


def _choose(programs: dict[str, list[str]], files: Files, suite: Suite) -> tuple[str, bool]:
    """The program that the tests are for, and whether that was a guess."""
    module = suite.module.rpartition(".")[2].casefold()
    named = [name for name in programs if _stem(name).casefold() == module] or list(programs)
    if len(named) == 1:
        return named[0], False
    sources = {name: _source(files[programs[name][-1]]) for name in named[:_MOST_COMPARED]}
    imported = {module for source in sources.values() for module in imported_names(source)}
    tested = tested_functions(suite.cases)

    def evidence(name: str) -> tuple[bool, int, bool]:
        defined = set(re.findall(r"\bdef\s+(\w+)", sources[name]))
        return bool(sources[name]), len(defined & tested), _stem(name) not in imported

    first, second, *_ = sorted(sources, key=lambda n: (evidence(n), len(sources[n])), reverse=True)
    return first, evidence(first) == evidence(second)


def _stem(name: str) -> str:
    return posixpath.splitext(posixpath.basename(name))[0]


def _read(file: File) -> Submission:
    is_notebook = file.path.lower().endswith(".ipynb")
    data = file.read(limits.NOTEBOOK_BYTES if is_notebook else limits.TEXT_FILE_BYTES)
    return Submission.from_decoded(file.path, decode(data))


def _source(file: File) -> str:
    try:
        return _read(file).source
    except InputError:
        return ""


def _helpers(program: str, source: str, files: Files, suite: Suite) -> Helpers:
    """The modules beside it that it imports, at any remove, and the data files that those name."""
    folder = program[: program.rfind("/") + 1]
    barred = {program.removeprefix(folder), *(path for path, _ in suite.files)}
    found: dict[str, bytes] = {}
    sources = [source]
    while sources:
        for path in _mentioned(sources.pop(), folder, files):
            if path in found or path in barred:
                continue
            if len(found) == limits.HELPER_MODULES:
                raise InputError(
                    f"{files[program].path}: needs more than the limit of {len(found)} other files"
                )
            found[path] = files[folder + path].read(limits.TEXT_FILE_BYTES)
            if path.endswith(".py"):
                sources.append(decode(found[path]).text)
    return tuple(sorted(found.items()))


def _mentioned(source: str, folder: str, files: Files) -> list[str]:
    data = [name for name in _QUOTED_FILE.findall(source) if not PROGRAM_NAME.fullmatch(name)]
    modules = []
    for name in sorted(imported_names(source) - sys.stdlib_module_names):
        prefix = f"{folder}{name}/"
        package = (path for path in files if path.startswith(prefix))
        modules += [f"{name}.py", *(p.removeprefix(folder) for p in package if p.endswith(".py"))]
    return [path for path in (*modules, *data) if folder + path in files]
