"""Mistakes that stop Python reading a program, named from the tokens that their cure changes."""

import keyword
import re
from collections import Counter

from repairer.diagnosis.mistakes.table import UNKNOWN, Naming
from repairer.diagnosis.reading import Obstacle
from repairer.source.hunks import Hunk, Row, apply, code_rows
from repairer.source.parsing import parse

_BRACKETS = set("()[]{}")
_QUOTES = set("'\"")
_SEPARATORS = {",", "+", "*", "%", "."}
_PUNCTUATION = set(",.:;")
_DIGIT_FIRST = re.compile(r"\b\d+[^\W\d]")
_WORD_OPERATORS = {"and", "or", "not", "in", "is"}

# Complaints that leave no doubt, whatever the cure.
_PLAIN_COMPLAINTS = {
    r"inconsistent use of tabs": "mixed_tabs",
    r"invalid (non-printable )?character": "pasted_character",
    r"Missing parentheses in call to 'print'": "call_without_brackets",
    r"unterminated .*string": "unclosed_string",
}
# Those that do only where the cure says nothing else.
_LIKELY_COMPLAINTS = {
    r"unexpected indent|unindent does not": "bad_indentation",
    r".*(never closed|does not match opening)|unmatched": "unbalanced_brackets",
    r"cannot assign to": "invalid_target",
    r".*forgot a comma": "missing_separator",
}


def name_obstacle(obstacle: Obstacle, source: str) -> Naming:
    if name := _by_complaint(obstacle, _PLAIN_COMPLAINTS):
        return Naming(name)
    found = _by_cure(obstacle.cure[0], obstacle, source) if obstacle.cure else None
    likely = _by_complaint(obstacle, _LIKELY_COMPLAINTS)
    if found is None or (found.name, likely) == ("stray_text", "invalid_target"):
        return Naming(likely or UNKNOWN, _spot(obstacle, source))
    return found


def _spot(obstacle: Obstacle, source: str) -> str:
    """The student's tokens at the cure's first edit, with one more on each side."""
    if not obstacle.cure or obstacle.cure[0].kind != "changed":
        return ""
    hunk = obstacle.cure[0]
    edit = hunk.parts[0][0]
    near = [t for t in hunk.old[0].tokens if t.end >= edit.start and t.start <= edit.end]
    return source[near[0].start : near[-1].end]


def _by_complaint(obstacle: Obstacle, names: dict[str, str]) -> str | None:
    return next((name for text, name in names.items() if re.match(text, obstacle.complaint)), None)


def _by_cure(hunk: Hunk, obstacle: Obstacle, source: str) -> Naming | None:
    if hunk.kind == "changed":
        cured = code_rows(apply(source, hunk.parts).source)
        new = next((row for row in cured if row.line == hunk.line), None)
        return _by_tokens(hunk.old[0], new) if new else None
    if hunk.kind == "indented":
        return Naming("bad_indentation")
    if obstacle.complaint.startswith("expected an indented block"):
        return Naming("empty_block")
    if hunk.old and hunk.old[0].words[0] in ("else", "elif"):
        return Naming("malformed_branch", hunk.old[0].words[0])
    if hunk.kind == "removed" and not any(map(_is_code, hunk.old)):
        return Naming("stray_text", hunk.old[0].code)
    return None


def _is_code(row: Row) -> bool:
    return keyword.iskeyword(row.words[0]) or "(" in row.words or parse(row.code) is not None


def _by_tokens(old: Row, new: Row) -> Naming | None:
    gone = list((Counter(old.words) - Counter(new.words)).elements())
    come = list((Counter(new.words) - Counter(old.words)).elements())
    first, changed = old.words[0], {*gone, *come}
    if old.code.startswith(">>"):
        return Naming("stray_text", old.code[:3])  # the shell's prompt
    if first in ("else", "elif") and old.words[:2] != new.words[:2] and changed - {":", ";", "("}:
        return Naming("malformed_branch", first)
    if first != new.words[0] and keyword.iskeyword(new.words[0]):
        return Naming("misspelt_keyword", first if first in gone else "")
    if ":" in come and new.words[-1] == ":" != old.words[-1]:
        return Naming("missing_colon", first)
    if _bare(old) == _bare(new) and _quotes(old) != _quotes(new):
        return Naming("unclosed_string" if _QUOTES & set(old.words) else "missing_quotes")
    if _mends_name(old, new, come):
        return Naming("invalid_name")
    if changed == {"=", "=="}:
        return Naming("assignment_for_comparison", gone[0])
    return _by_punctuation(old, gone, come)


def _mends_name(old: Row, new: Row, come: list[str]) -> bool:
    only_names = all(word.isidentifier() and not keyword.iskeyword(word) for word in come)
    lost_digit = len(_DIGIT_FIRST.findall(new.code)) < len(_DIGIT_FIRST.findall(old.code))
    closed_up = _bare(old).replace("_", "") == _bare(new).replace("_", "")
    keeps_a_name = bool(come) or _count_names(old) == _count_names(new)  # not `5cm` cut to `5`
    return only_names and ((lost_digit and keeps_a_name) or (closed_up and bool(come)))


def _count_names(row: Row) -> int:
    return sum(word.isidentifier() for word in row.words)


def _by_punctuation(old: Row, gone: list[str], come: list[str]) -> Naming | None:
    changed = {*gone, *come}
    paired = all(old.words.count(a) == old.words.count(b) for a, b in ("()", "[]", "{}"))
    if paired and not gone and sorted(come) == ["(", ")"] and "(" not in old.words:
        return Naming("call_without_brackets")
    if changed <= _BRACKETS or (changed & _BRACKETS and not paired):
        return Naming("wrong_brackets" if paired else "unbalanced_brackets")
    if set(come) <= _SEPARATORS and set(gone) <= {".", ";"} and come:
        return Naming("missing_separator")
    if not come and len(changed) == 1 and changed <= _PUNCTUATION:
        return Naming("extra_punctuation", gone[0])
    if gone and all(word == "," or _is_operator(word) for word in changed):
        return Naming("malformed_operator", "".join(gone))
    if not come and (len(gone) <= 2 or list(old.words[-len(gone) :]) == gone):
        return None if _BRACKETS & changed else Naming("stray_text", gone[0] * (len(gone) == 1))
    if len(come) == 1 and keyword.iskeyword(come[0]) and len(gone) <= 1:
        return Naming("misspelt_keyword", "".join(gone))
    return None


def _is_operator(word: str) -> bool:
    return word in _WORD_OPERATORS or set(word) <= set("+-*/%<>=!&|^")


def _bare(row: Row) -> str:
    return re.sub(r"[\s'\"]", "", row.code)


def _quotes(row: Row) -> list[str]:
    return [character for character in row.code if character in _QUOTES]
