"""Reads Moodle VPL's `vpl_evaluate.cases`."""

import math
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace

from repairer.core.suite import Case, GraderRule, Suite
from repairer.suites.commands import Command, command_suite, program_among
from repairer.suites.files import Source
from repairer.suites.spec_file import SpecFile

_FULL_MARKS = 10.0  # VPL's default: the activity's own maximum is not in the file
_TEXTS = ("input", "output")
_SETTINGS = ("gradereduction", "failmessage", "expectedexitcode", "programarguments")
_KEYS = ("case", *_TEXTS, "inputend", "outputend", *_SETTINGS)
# Of VPL's other keys, those that would otherwise pass for a line of input or output.
_REFUSED = ("programtorun", "variation", "timelimit", "multilineend")
_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_POSIX_CLASSES = {
    "alpha": "a-zA-Z", "digit": "0-9", "alnum": "a-zA-Z0-9", "upper": "A-Z", "lower": "a-z",
    "space": r"\s", "blank": r" \t", "punct": r"!-/:-@\[-`{-~", "xdigit": "0-9a-fA-F",
}  # fmt: skip


def read_vpl(source: Source) -> Suite | None:
    paths = source.candidates(".cases" if source.only else "evaluate.cases")
    if not paths:
        return None
    file = SpecFile(source.folder, paths[0])
    if len(paths) > 1:
        raise file.refuse(f"{paths[1]} holds tests too; name one of them")
    tests: list[list[tuple[str, str]]] = []
    for key, value in _entries(file):
        if key == "case" or not tests:
            if key in _SETTINGS:  # VPL's two evaluators disagree on what it means there
                raise file.refuse(f"`{key}` comes before the first case; put it in each")
            tests.append([])
        tests[-1].append((key, value))
    script = program_among("", source, source.folder)
    commands = [
        _command(file, number, entries, script, len(tests))
        for number, entries in enumerate(tests, 1)
    ]
    if not math.isclose(sum(command.case.points or 0 for command in commands), _FULL_MARKS):
        commands = [command._replace(case=_as_penalty(command.case)) for command in commands]
    return command_suite("vpl", commands, source.folder, script)


def _as_penalty(case: Case) -> Case:
    return replace(case, points=_FULL_MARKS, penalty=case.points, group="grade", question="grade")


def _entries(file: SpecFile) -> Iterator[tuple[str, str]]:
    """Input and output go on to the next key, or to the end mark that was set for them."""
    lines = file.text.removesuffix("\n").split("\n")
    ends = dict.fromkeys(_TEXTS, "")
    number = 0
    while number < len(lines):
        line, number = lines[number], number + 1
        key, value = _key(line), line.partition("=")[2]
        if key.removesuffix("end") in _TEXTS and key not in _TEXTS:
            ends[key.removesuffix("end")] = value.strip()
        elif end := ends.get(key):
            text, found, _ = "\n".join([value, *lines[number:]]).partition(end)
            if not found:
                raise file.refuse(f"line {number}: this `{key}` never reaches its end mark")
            number += text.count("\n")
            yield key, text
        elif key in _TEXTS:
            while number < len(lines) and _key(lines[number]) not in (*_KEYS, *_REFUSED):
                value, number = f"{value}\n{lines[number]}", number + 1
            yield key, value + "\n" * (key == "input")
        elif key in _KEYS:
            yield key, value.strip()
        elif key and not key.startswith("#"):
            name = line.partition("=")[0].strip()
            raise file.refuse(f"line {number}: the key `{name}` is not supported")


def _key(line: str) -> str:
    name, equals, _ = line.partition("=")
    return "".join(name.lower().split()) if equals else ""


def _command(
    file: SpecFile, number: int, entries: list[tuple[str, str]], script: str, count: int
) -> Command:
    settings = dict(entries)
    name = settings.get("case") or f"test {number}"
    outputs = tuple(_output(file, name, value) for key, value in entries if key == "output")
    exit_code = file.number(settings.get("expectedexitcode"), f"{name}: its exit code")
    if not outputs and exit_code is None:
        raise file.refuse(f"{name} has no `output`, so no program can pass it")
    reduction = settings.get("gradereduction") or f"{100 / count}%"
    points = file.number(reduction.removesuffix("%"), f"{name}: its grade reduction") or 0
    case = Case(
        name,
        "native",
        f"{file.path}::{number}",
        hidden="failmessage" in settings,  # which VPL shows in place of the input and output
        points=points * _FULL_MARKS / 100 if reduction.endswith("%") else points,
        question=name,
    )
    try:
        arguments = shlex.split(settings.get("programarguments", ""))
    except ValueError as error:
        raise file.refuse(f"{name}: its program arguments: {error}") from None
    return Command(
        case,
        shlex.join(["python3", f"{script}.py", *arguments]),
        "".join(value for key, value in entries if key == "input"),
        outputs,
        None if exit_code is None else int(exit_code),
        lenient=True,
    )


def _output(file: SpecFile, name: str, written: str) -> tuple[GraderRule, str]:
    text = written.strip()
    if found := re.fullmatch(r'(\*?)"(.*)"', text, re.DOTALL):
        return "ending" if found[1] else "one_newline", found[2]
    if found := re.fullmatch(r"/(.*)/([^/]*)", text, re.DOTALL):
        return "pattern", _pattern(file, name, found[1], found[2].replace(" ", ""))
    if all(map(_NUMBER.fullmatch, text.replace("*", " ").split())):
        return "last_numbers" if text.startswith("*") else "numbers", text.lstrip("*").strip()
    return "last_words", text


def _pattern(file: SpecFile, name: str, posix: str, flags: str) -> str:
    """In POSIX, and without the flag `m`, a dot takes a line end and `$` is only the very end."""
    if set(flags) - {"i", "m"}:
        raise file.refuse(f"{name}: a pattern's flags are `i` and `m`, not `{flags}`")

    def translate(part: re.Match[str]) -> str:
        if part[0].startswith("["):
            inside = part[0].replace("\\", "\\\\")  # which escapes nothing there
            inside = re.sub(r"\[:(\w+):\]", lambda c: _POSIX_CLASSES.get(c[1], c[0]), inside)
            is_negated = inside.startswith("[^") and "m" in flags
            return rf"(?:(?!\n){inside})" if is_negated else inside
        return {"$": "$" if "m" in flags else r"\Z", r"\d": "d"}.get(part[0], part[0])

    pattern = re.sub(r"\\.|\$|\[\^?\]?(?:\[:\w+:\]|[^\]])*\]", translate, posix)
    pattern = f"(?{'i' * ('i' in flags)}{'m' if 'm' in flags else 's'}){pattern}"
    try:
        re.compile(pattern)
    except re.error as error:
        raise file.refuse(f"{name} has a bad pattern: {error}") from None
    return pattern
