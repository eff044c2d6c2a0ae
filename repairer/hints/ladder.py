"""The words of the three hints: ask for a prediction, show what happened, and name the idea."""

from collections.abc import Callable

from repairer.diagnosis.exceptions import shorten
from repairer.diagnosis.syntax import foreign_operator
from repairer.hints import changes, questions
from repairer.hints.bug import VAGUE, Bug, row_at
from repairer.hints.contrast import contrast
from repairer.hints.examples import UNREADABLE, describe, describe_passing
from repairer.hints.observations import Weight
from repairer.mistakes import KINDS, UNKNOWN
from repairer.source.alignment import Row, code_rows

NameLine = Callable[[int], str]

_LONGEST_SUBJECT = 60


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
    return (bug.observation and bug.observation.prediction) or concept_question(bug)


def concept_question(bug: Bug) -> str:
    kind = KINDS.get(bug.mistake)
    return kind.question if kind else questions.BY_LABEL[bug.error.label]


def place(bug: Bug, name_line: NameLine) -> str:
    row, seen = bug.row, bug.observation
    if row is None or bug.line is None:
        return f"{seen.facts} {seen.question}" if seen else _no_place(bug)
    within = f", in `{bug.function}`" if bug.function and row.words[0] != "def" else ""
    where = f"{name_line(bug.line)}{within}: {_quoted(row)}"
    crash = bug.error.line if bug.error.label != "logic" else None
    if bug.omission:
        at_top = row == code_rows(bug.source)[0] and row.words[-1] != ":"
        block = "loop" if bug.after_block in ("for", "while") else "block"
        after = f"after the {block} that ends at" if bug.after_block else "after"
        text = f"Something is missing {'near' if at_top else after} {where}."
    elif bug.shape:
        text = f"Look at {where}."
    elif bug.error.label in UNREADABLE:
        return f"Python gets stuck at {where}. The cause is there or just before it."
    else:
        text = f"{'The error shows at' if crash == bug.line else 'Watch'} {where}."
    shows_at = row_at(bug.source, seen.node.lineno * seen.is_placed if seen else crash or 0)
    if shows_at and shows_at != row and bug.shape:
        subject = "The error itself shows at" if crash else "Then watch"
        text += f" {subject} {name_line(shows_at.line)}: {_quoted(shows_at)}."
    return f"{text} {seen.facts} {_follow_up(bug)}".rstrip() if seen else text


def _quoted(row: Row) -> str:
    code = row.code if len(row.code) <= 2 * _LONGEST_SUBJECT else row.code.partition("\n")[0]
    return f"`{shorten(' '.join(line.strip() for line in code.split(chr(10))))}`"


def _follow_up(bug: Bug) -> str:
    """After plain values, the question about a known mistake says what to look for in them."""
    seen = bug.observation
    if seen is None:
        return ""
    if not seen.prediction:  # so level 1 has asked about the concept
        return seen.question
    is_telling = seen.weight > Weight.PLAIN or bug.mistake not in KINDS
    return seen.question if is_telling else concept_question(bug)


def _no_place(bug: Bug) -> str:
    if bug.mistake == "unwritten_function" or bug.error.label == "name":
        return "Look at your `def` lines, and compare them with the names in the task."
    if bug.hidden_only:
        return "Go through your conditions and loops. Which case of the task does each stand for?"
    return "Follow your program on that test, and note each value that it works out."


def idea(bug: Bug, name_line: NameLine) -> str:
    """What was seen speaks first, where it is more than plain values."""
    seen = bug.observation
    if seen is None or not seen.idea:
        return _change(bug, name_line)
    if bug.mistake in KINDS and bug.mistake != seen.mistake and seen.weight < Weight.SUSPECT:
        return _change(bug, name_line)
    if seen.weight < Weight.SUSPECT and (bug.shape or _contrast(bug)):
        return _change(bug, name_line)
    # Where what was seen is the whole story, the patch's account would only repeat it or blur it.
    is_whole = seen.proves or (bug.line == seen.node.lineno and bug.mistake == "off_by_one")
    is_news = bug.mistake != seen.mistake and bug.mistake not in VAGUE
    is_elsewhere = bug.line != seen.node.lineno and seen.weight == Weight.CERTAIN
    if bug.shape and bug.mistake in KINDS and not is_whole and (is_news or is_elsewhere):
        return f"{seen.idea} {_change(bug, name_line)}"
    return seen.idea


def experiment(bug: Bug) -> str:
    seen = bug.observation
    names = [bug.mistake, *([seen.mistake] if seen else [])]
    if seen and seen.weight >= Weight.SUSPECT:
        names.reverse()
    elif bug.mistake in KINDS and bug.mistake not in VAGUE:
        del names[1:]
    if seen and seen.weight == Weight.CERTAIN and not seen.mistake:
        return ""  # the patch's experiment would be about something else
    if not (bug.row and "range" in bug.row.words):  # which its experiment is about
        indexes = bug.row is not None and "[" in bug.row.words
        names = ["wrong_index" * indexes if name == "off_by_one" else name for name in names]
    own = (KINDS[name].experiment for name in names if name in KINDS)
    return next(filter(None, own), "")


def _contrast(bug: Bug) -> str | None:
    unexplained = bug.mistake == UNKNOWN and bug.shape is None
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
    stand_in = "something there" if "{line}" in template else f"something on {line}"
    text = template.format(it=f"`{bug.subject}`" if quotable else stand_in, line=line)
    rule = _rule(bug.row) if bug.mistake == UNKNOWN and bug.error.label == "syntax" else ""
    return f"{text[0].upper()}{text[1:]} {rule}".rstrip()


def _rule(row: Row | None) -> str:
    words = row.words if row else ("",)
    if words[1:2] == ("=",) and words.count("=") > 1 and "," in words and "(" not in words:
        return changes.ONE_ASSIGNMENT
    return changes.BY_FIRST_WORD.get(words[0], "")
