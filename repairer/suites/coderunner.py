"""Reads a CodeRunner question from Moodle's XML export."""

import base64
import binascii
import re
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element, ParseError, fromstring

from repairer.core.suite import Case, GraderRule, Suite
from repairer.suites.files import Source
from repairer.suites.module_name import DEFAULT
from repairer.suites.spec_file import SpecFile, plan_file, seconds_allowed

_TYPES = ("python3", "python3_w_input")
_GRADERS: dict[str, GraderRule] = {
    "EqualityGrader": "trailing",
    "NearEqualityGrader": "near",
    "RegexGrader": "pattern",
}
# Each puts code of the question's own, in Twig, between the tests and the program.
_CUSTOM = ("template", "templateparams", "twigall")
_PRECHECK_ONLY = "1"


def read_coderunner(source: Source) -> Suite | None:
    files = [SpecFile(source.folder, path) for path in source.candidates(".xml")]
    found = [
        (file, each) for file in files if "coderunner" in file.text for each in _questions(file)
    ]
    if not found:
        return None
    stem = _as_name(source.module or (source.submission.stem if source.submission else ""))
    found = [pair for pair in found if _as_name(_text(pair[1], "name")) == stem] or found
    file, question = found[0]
    if len(found) > 1:
        names = ", ".join(_as_name(_text(each, "name")) for _, each in found[:10])
        raise file.refuse(f"it holds several questions; set `module` to one of {names}")
    rule, name = _rule(file, question), _text(question, "name") or "question"
    cases = list(_cases(file, question, rule))
    marks = sum(case.points or 0 for case, _ in cases) or 1
    total = file.number(_text(question, "defaultgrade"), "`defaultgrade`") or marks
    is_whole = _text(question, "allornothing") != "0"
    # Without input, CodeRunner runs the program once, followed by all the tests.
    is_combined = not any(typed for _, typed in cases)
    final, planned = [], []
    for case, typed in cases:
        points = total if is_whole else total * (case.points or 0) / marks
        case = replace(case, points=points, question=name, group=name * is_whole)
        planned.append([case.given, case.text, typed, rule, case.expected])
        if not case.text.strip() and (not is_combined or len(cases) == 1):
            case = replace(case, kind="stdin", given=typed, comparison=rule)
        final.append(case)
    limit = file.number(_text(question, "cputimelimitsecs"), "`cputimelimitsecs`")
    suite = Suite(
        "coderunner",
        tuple(final),
        source.module or DEFAULT,
        (*_support_files(file, question), *plan_file({"tests": planned, "combined": is_combined})),
        prompts="echoed" if _text(question, "coderunnertype") == "python3_w_input" else "printed",
    )
    return replace(suite, seconds=seconds_allowed([limit], suite.seconds))


def _questions(file: SpecFile) -> list[Element]:
    try:
        root = fromstring(file.text.lstrip())
    except ParseError as error:
        raise file.refuse(f"not XML: {error}") from None
    questions = (each for each in root.iter("question") if each.get("type") == "coderunner")
    return [each for each in questions if _text(each, "prototypetype") in ("", "0")]


def _text(parent: Element, tag: str, *, whole: bool = False) -> str:
    text = parent.findtext(f"{tag}/text") or ""
    if parent.find(f"{tag}/text") is None:
        text = parent.findtext(tag) or ""
    return text.replace("\r\n", "\n") if whole else text.strip()


def _as_name(title: str) -> str:
    return re.sub(r"\W+", "_", title.lower()).strip("_")


def _rule(file: SpecFile, question: Element) -> GraderRule:
    if (kind := _text(question, "coderunnertype")) not in _TYPES:
        raise file.refuse(
            f"the `coderunnertype` {kind} is not supported, only {' and '.join(_TYPES)}"
        )
    for tag in _CUSTOM:
        if _text(question, tag) not in ("", "0", "{}"):
            raise file.refuse(f"a question with its own `{tag}` is not supported")
    if (grader := _text(question, "grader") or "EqualityGrader") not in _GRADERS:
        raise file.refuse(f"the `grader` {grader} is not supported")
    return _GRADERS[grader]


def _cases(file: SpecFile, question: Element, rule: GraderRule) -> Iterator[tuple[Case, str]]:
    """Each with its input."""
    hides_rest = False
    for number, test in enumerate(question.iterfind("testcases/testcase"), 1):
        if test.get("testtype") == _PRECHECK_ONLY:
            continue
        code, typed, expected = (
            _text(test, t, whole=True) for t in ("testcode", "stdin", "expected")
        )
        try:
            if rule == "pattern":
                re.compile(expected := f"(?ms){expected.rstrip()}")
        except re.error as error:
            raise file.refuse(f"test {number} has a bad pattern: {error}") from None
        hidden = hides_rest or _text(test, "display") not in ("", "SHOW", "HIDE_IF_SUCCEED")
        case = Case(
            f"test {number}",
            "native",
            f"{file.path}::{number}",
            expected,
            hidden=hidden and test.get("useasexample") != "1",
            text=code,
            points=file.number(test.get("mark", 1), f"the mark of test {number}"),
        )
        hides_rest |= test.get("hiderestiffail") == "1"
        yield case, typed if typed.endswith("\n") or not typed else f"{typed}\n"


def _support_files(file: SpecFile, question: Element) -> Iterator[tuple[str, bytes]]:
    for each in question.iterfind("testcases/file"):
        try:
            yield each.get("name", "file"), base64.b64decode(each.text or "")
        except (binascii.Error, ValueError):
            raise file.refuse(f"the support file {each.get('name')} is not in base64") from None
