"""Asking a model to write code, where the student has none or it only copies their fault."""

import re
from collections.abc import Container, Sequence

from repairer.analysis.calls import functions, functions_entered, reached
from repairer.analysis.stubs import missing_name, stubs
from repairer.core.search import Lead, function_of, tested_functions
from repairer.proposers.model.evidence import failing
from repairer.proposers.model.excerpts import Excerpt, listed
from repairer.proposers.model.merging import heading, span
from repairer.proposers.model.privacy import listing
from repairer.proposers.model.suspects import refused_calls
from repairer.source.chunks import splice
from repairer.source.program import Function, Program, read
from repairer.source.project import is_project

_WRITE = "Write {}{}. Reply with only the new code."
_AND_THE_REST = ", and whatever else the task asks for and the program lacks"
_MOST_NAMES = 4  # a longer answer is seldom right throughout
_HEADING = re.compile(r"^( *)(?:def|class) (\w+).*:$|^# file: .*", re.MULTILINE)


def blank_program(lead: Lead, statement: str) -> Excerpt:
    """None of the student's code: at most the headings of what the tests may call."""
    if all(case.kind == "stdin" for case in lead.cases):
        return Excerpt("", "Write the program. Read with input().")
    knows_all = all(case.kind == "call" for case in lead.cases)
    headings, tested = list(_HEADING.finditer(listing(lead.source))), tested_functions(lead.cases)
    is_specified = any(found[2] and f"`{found[2]}" in statement for found in headings)
    if is_specified and not (knows_all or is_project(lead.source)):
        return Excerpt("", "Write the program.")  # the student's headings may be the fault
    lines = (
        f"{found[0]}\n{found[1]}    ..." if "def " in found[0] else found[0]
        for found in headings
        if not knows_all or found[2] in (None, *tested)
    )
    return Excerpt("\n".join(lines), "Write the functions." if knows_all else "Write the program.")


def blank_functions(lead: Lead, names: Sequence[str]) -> Excerpt | None:
    """The program without the bodies of those that share a class with the first."""
    program = read(lead.source)
    if program is None or not names:
        return None
    owner, _, first = names[0].rpartition(".")
    names = [name for name in names if name.rpartition(".")[0] == owner][:_MOST_NAMES]
    defined = functions(program)
    old = [defined[name] for name in names if name in defined]
    is_guessed = any({*refused_calls(outcome)} & {*names} for outcome in lead.verdict.outcomes)
    blanks = [(span(function), _blank(program, function, is_guessed)) for function in old]
    # A failed import names only the first thing that is missing.
    may_lack_more = not (owner or old or any(map(function_of, lead.cases)))
    opening = f"class {first}" if first[0].isupper() else f"def {first}"
    more = _AND_THE_REST if may_lack_more else "" if names[1:] else _using(program, names[0])
    return Excerpt(
        listing(splice(lead.source, blanks)),
        _WRITE.format(listed(names), more),
        unwritten=tuple(names),
        opening=f"class {owner}:\n    {opening}" if owner else opening,
    )


def _using(program: Program, wanted: str) -> str:
    """A course names a function after the one that it builds on, as `sum_digits` after `digits`."""
    words, empty = set(wanted.split("_")), stubs(program)
    named = (name for name in program.functions if words > {*name.split("_")})
    helpers = [name for name in named if name not in empty and wanted not in reached(program, name)]
    return f", using {listed(helpers)}" if helpers else ""


def _blank(program: Program, function: Function, is_guessed: bool) -> str:
    """Where a test's call does not fit, the student's parameters would only be copied."""
    if is_guessed or function.body[0].lineno == function.lineno:
        return f"def {function.name}(...): ..."
    return f"{heading(function).text(program.source)}\n    ..."


def unwritten(lead: Lead) -> list[str]:
    """The stubs that visible, failing tests run or name, and what they call and do not find."""
    program = read(lead.source)
    if program is None:
        return []
    empty, awaited, missing = stubs(program), set(), []
    for case, trace in zip(lead.cases, lead.traces, strict=False):
        if case.hidden or trace.outcome.result in ("passed", "skipped"):
            continue
        named = set(re.findall(r"\w+", f"{case.given} {case.text}"))
        awaited |= {name for name in empty if name.rpartition(".")[2] in named}
        awaited |= set(functions_entered(program, trace.lines))
        name = missing_name(trace.outcome.failure) or function_of(case) or ""
        owner, _, own = name.rpartition(".")
        if own and name not in functions(program) and (not owner or f".{own}(" in case.text):
            missing.append(name)
    return list(dict.fromkeys([*(name for name in empty if name in awaited), *missing]))


def wrong_drafts(lead: Lead, drafted: Container[str]) -> list[str]:
    """The first function of the model's own that runs, and gives a test a wrong answer."""
    tested = ((function_of(case), outcome) for case, outcome in failing(lead))
    return [name for name, one in tested if name and name in drafted and one.result == "wrong"][:1]
