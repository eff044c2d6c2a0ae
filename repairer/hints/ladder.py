"""The words of the three hints: ask for a prediction, show what happened, and name the idea."""

import ast
import re
from collections.abc import Callable
from dataclasses import replace

from repairer.diagnosis.exceptions import shorten
from repairer.diagnosis.syntax import foreign_operator
from repairer.hints import changes, questions
from repairer.hints.bug import WEAK, Bug, row_at
from repairer.hints.contrast import contrast
from repairer.hints.examples import UNREADABLE, describe, describe_passing
from repairer.hints.observations import Observation, Weight, experiments
from repairer.hints.observations.base import listed, sentences
from repairer.mistakes import KINDS, UNKNOWN
from repairer.source.alignment import Row, code_rows

NameLine = Callable[[int], str]

_LONGEST_SUBJECT = 60
# The experiments of these mistakes are of no use on a line without that word.
_ABOUT_A_WORD = {"wrong_range": "range", "wrong_index": "[", "wrong_conversion": "int"}
# These say little more than where the patch is, so what the run shows of that place says more.
_BROAD = (
    "off_by_one",
    "wrong_index",
    "wrong_operator",
    "wrong_range",
    "wrong_block",
    "wrong_comparison",
    "wrong_condition",
    "inverted_condition",
)
_OPENS_WITH_A_MOMENT = re.compile(r"(on|in|at|line) ", re.IGNORECASE)
_OPENS_WITH_A_WORD = re.compile(r"(?!True|False|None|Python)[A-Z][a-z]*\b")


def example_of(bug: Bug) -> str:
    if bug.hidden_only and bug.error.label not in UNREADABLE:
        return "Your program passes the tests that you can see, but fails a hidden one."
    sentences = (
        describe(bug.example, bug.error.label),
        bug.calls and f"The test calls {bug.calls}.",
        describe_passing(bug.passing) if bug.passing else "",
    )
    return " ".join(filter(None, sentences))


def question(bug: Bug) -> str:
    if bug.hidden_only and bug.mistake == UNKNOWN and bug.error.label not in UNREADABLE:
        return questions.UNTRIED
    return sentences((bug.observation and bug.observation.prediction) or concept_question(bug))


def concept_question(bug: Bug) -> str:
    kind = KINDS.get(bug.mistake)
    return kind.question if kind else questions.BY_LABEL[bug.error.label]


def place(bug: Bug, name_line: NameLine) -> str:
    row, seen = bug.row, bug.observation
    if seen is None:
        kind = KINDS.get(bug.mistake)
        return sentences(_where(bug, name_line), kind.check if kind and row else "")
    facts, asked = seen.facts, _follow_up(bug, seen)
    if row is None or bug.line is None:
        return sentences(facts, asked)
    # The place of the patch and the place of what was seen, unless the words name them already.
    is_same = row_at(bug.source, seen.node.lineno) == row
    # An oddity says more than "something is missing", unless its line would be taken for the place.
    is_gap = bug.omission and (seen.weight <= Weight.NOTABLE or bug.after_block in ("for", "while"))
    is_told = is_gap or (bug.omission and row.words[0] == "def" and not is_same)
    is_told |= row.words[0] == "else" and seen.node.lineno == row.line + 1  # one place to a reader
    lines = [bug.line] * (not is_told) + [seen.node.lineno] * (seen.is_placed and not is_same)
    lines = [one for one in lines if not mentions(f"{facts} {asked}", name_line(one))]
    if lines[1:] and mentions(idea(bug, name_line)[1], name_line(bug.line)):
        lines.remove(bug.line)  # one place at a time: level 3 leads on to the other
    names = [name_line(one) for one in sorted(lines)]
    is_one_place = is_same or (lines == [seen.node.lineno] and not is_gap)
    if names and is_one_place and not _OPENS_WITH_A_MOMENT.match(facts):
        opening = facts[0].lower() if _OPENS_WITH_A_WORD.match(facts) else facts[0]
        return sentences(f"On {names[0]}, {opening}{facts[1:]}", asked)
    look = f"Look at {listed(names)}." if names else ""
    return sentences(_missing(bug, name_line) if is_gap else "", look, facts, asked)


def mentions(text: str, line: str) -> bool:
    return re.search(rf"\b{re.escape(line)}\b(?! of )", text, re.IGNORECASE) is not None


def _missing(bug: Bug, name_line: NameLine) -> str:
    row = bug.row
    at_top = row is not None and row == code_rows(bug.source)[0] and row.words[-1] != ":"
    block = "loop" if bug.after_block in ("for", "while") else "block"
    after = f"after the {block} that ends at" if bug.after_block else "after"
    return f"Something is missing {'near' if at_top else after} {name_line(bug.line or 1)}."


def _where(bug: Bug, name_line: NameLine) -> str:
    """With no run to show, the line itself is quoted."""
    row = bug.row
    if row is None or bug.line is None:
        return _no_place(bug)
    within = f", in `{bug.function}`" if bug.function and row.words[0] != "def" else ""
    where = f"{name_line(bug.line)}{within}: {_quoted(row)}"
    crash = bug.error.line if bug.error.label != "logic" else None
    if bug.omission:
        text = f"{_missing(bug, name_line)[:-1]}{within}: {_quoted(row)}."
    elif bug.shape:
        text = f"Look at {where}."
    elif bug.error.label in UNREADABLE:
        return f"Python gets stuck at {where}. The cause is there or just before it."
    else:
        return f"{'The error shows at' if crash == bug.line else 'Watch'} {where}."
    shows_at = row_at(bug.source, crash or 0)
    if shows_at and shows_at != row:
        text += f" The error itself shows at {name_line(shows_at.line)}: {_quoted(shows_at)}."
    return text


def _quoted(row: Row) -> str:
    code = row.code if len(row.code) <= 2 * _LONGEST_SUBJECT else row.code.partition("\n")[0]
    return f"`{shorten(' '.join(line.strip() for line in code.split(chr(10))))}`"


def _follow_up(bug: Bug, seen: Observation) -> str:
    """After plain values, the question about a known mistake says what to look for in them."""
    kind = KINDS.get(bug.mistake)
    if kind is None or seen.weight > Weight.PLAIN or _knows_the_operation(bug, seen):
        return seen.question
    # With no prediction to ask for, level 1 has asked about the concept already.
    return kind.check or (kind.question if seen.prediction else seen.question)


def _no_place(bug: Bug) -> str:
    if bug.mistake == "unwritten_function" or bug.error.label == "name":
        return "Look at your `def` lines, and compare them with the names in the task."
    if bug.hidden_only:
        return "Go through your conditions and loops. Which case of the task does each stand for?"
    return "Follow your program on that test, and note each value that it works out."


def idea(bug: Bug, name_line: NameLine) -> tuple[str, str]:
    """An experiment on other data, if there is one, and the question that brings it home.

    Both are about one thing: what was seen, or else the mistake that the patch corrects.
    """
    seen = bug.observation
    if seen is None or not _speaks_for_itself(bug, seen):
        return _experiment(bug.mistake, bug.row), _change(bug, name_line)
    trial = _experiment(seen.mistake, bug.row) if seen.experiment is None else seen.experiment
    if seen.idea:
        return trial, sentences(seen.idea)
    code = ast.get_source_segment(bug.source, seen.node) or ""
    subject = code if isinstance(seen.node, ast.expr) else ""
    told = replace(bug, mistake=seen.mistake, subject=subject, line=seen.node.lineno)
    return trial, _change(told, name_line)


def _speaks_for_itself(bug: Bug, seen: Observation) -> bool:
    if not (seen.idea or seen.mistake):
        return False
    if seen.weight == Weight.PLAIN:
        return _knows_the_operation(bug, seen) or not (bug.mistake in KINDS or _contrast(bug))
    is_sure = seen.weight >= Weight.SUSPECT and (seen.is_proof or seen.experiment is not None)
    is_sure |= seen.weight == Weight.CERTAIN and bug.mistake in WEAK
    is_sure |= _knows_the_operation(bug, seen)
    return is_sure or bug.mistake not in KINDS or bug.mistake == seen.mistake


def _knows_the_operation(bug: Bug, seen: Observation) -> bool:
    """The run has shown a range, an index or a remainder, and the mistake's name is broader."""
    return seen.experiment is not None and bug.mistake in _BROAD


def _experiment(mistake: str, row: Row | None) -> str:
    words = row.words if row else ()
    if mistake == "off_by_one":
        return experiments.RANGE if "range" in words else _experiment("wrong_index", row)
    if mistake in _ABOUT_A_WORD and _ABOUT_A_WORD[mistake] not in words:
        return ""
    return KINDS[mistake].experiment if mistake in KINDS else ""


def _contrast(bug: Bug) -> str | None:
    unexplained = bug.mistake == "wrong_return_value" or (bug.mistake == UNKNOWN and not bug.shape)
    return contrast(bug.example) if unexplained and bug.example else None


def _change(bug: Bug, name_line: NameLine) -> str:
    if difference := _contrast(bug):
        return difference
    if bug.mistake == UNKNOWN and bug.line is None and bug.error.label == "logic":
        return changes.OWN_INPUTS if bug.hidden_only else changes.PRINT_VALUES
    foreign = foreign_operator(bug.row.code) if bug.row and bug.error.label == "syntax" else None
    if foreign and bug.mistake in (UNKNOWN, "malformed_operator", "extra_punctuation"):
        return foreign[1]
    line = name_line(bug.line) if bug.line else "the step that gives the result"
    quotable = 0 < len(bug.subject) <= _LONGEST_SUBJECT and "\n" not in bug.subject
    template = changes.BY_LABEL[bug.error.label]
    if bug.mistake in KINDS:
        template = KINDS[bug.mistake].change
    elif bug.error.label not in UNREADABLE:
        shape = "replaced" if bug.shape == "changed" and not quotable else bug.shape
        template = changes.BY_SHAPE.get(shape or "", template)
    elif quotable:
        template = changes.BY_SHAPE["unreadable"]
    stand_in = "the code there" if "{line}" in template else f"the code on {line}"
    text = template.format(it=f"`{bug.subject}`" if quotable else stand_in, line=line)
    rule = _rule(bug.row) if bug.mistake == UNKNOWN and bug.error.label == "syntax" else ""
    return f"{text[0].upper()}{text[1:]} {rule}".rstrip()


def _rule(row: Row | None) -> str:
    words = row.words if row else ("",)
    if words[1:2] == ("=",) and words.count("=") > 1 and "," in words and "(" not in words:
        return changes.ONE_ASSIGNMENT
    return changes.BY_FIRST_WORD.get(words[0], "")
