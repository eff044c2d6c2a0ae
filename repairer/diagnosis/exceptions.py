"""An exception, in a beginner's words."""

import builtins
import difflib
import re

from repairer.core.verdict import Failure
from repairer.source.tokens import tokenize

_QUOTED_CHARACTERS = 200
_MISSING = re.compile(
    r"name '(\w+)' is not defined|cannot import name '(\w+)'|module '.+' has no attribute '(\w+)'"
)
_MODULE_FILE = re.compile(r" \(/.*\.(py|so)\)$")

_MEANING = {
    "UnboundLocalError": "A variable is used here before this function has given it a value",
    "NameError": "A name is used here that has not been defined",
    "TypeError": "A value here is of the wrong type for what is done with it",
    "KeyError": "A key is looked up here that is not there",
    "IndexError": "A position is used here that is past the end",
    "EOFError": "The program asks for more input than the test gives it",
    "RecursionError": "The function keeps calling itself and never reaches a case that stops it",
    "ValueError": "A value here is of the right type but cannot be used in this way",
    "ZeroDivisionError": "The program divides by zero here",
    "AttributeError": "A method or attribute is used here that the value does not have",
    "ImportError": "Something is imported here that cannot be found",
    "AssertionError": "An assert in the program fails",
    "FileNotFoundError": "The program opens a file that is not there",
}


def missing_name(failure: Failure) -> str | None:
    """The name that the tests looked for in the program and did not find."""
    found = None if failure.lines else _MISSING.search(failure.message)
    return found and next(filter(None, found.groups()))


def explain_missing(name: str, source: str) -> str:
    return f"The tests need `{name}`, and the program does not define it.{_near(name, source)}"


def explain_exception(failure: Failure, source: str, *, hidden: bool) -> str:
    """An exception's text, and even the name of its class, can carry a hidden test's data."""
    unknown = "The program crashes here" if failure.lines else "A test ends in an error"
    meaning = next((_MEANING[name] for name in failure.classes if name in _MEANING), unknown)
    if not failure.lines:
        meaning = meaning.replace(" here", "")
    if hidden:
        builtin = next((name for name in failure.classes if hasattr(builtins, name)), "Exception")
        return f"{meaning} ({builtin}, on a hidden test)."
    undefined = _MISSING.match(failure.message)
    advice = _near(undefined[1], source, *dir(builtins)) if undefined and undefined[1] else ""
    return f"{meaning} ({headline(failure)}).{advice}"


def headline(failure: Failure) -> str:
    """The last line of a traceback, without the place of a module on the grader's machine."""
    text = _MODULE_FILE.sub("", failure.message.partition("\n")[0])
    text = text.removesuffix(" while calling a Python object")  # which depends on the last call
    return ": ".join(filter(None, (*failure.classes[:1], shorten(text))))


def shorten(text: str) -> str:
    return text if len(text) <= _QUOTED_CHARACTERS else text[:_QUOTED_CHARACTERS] + "..."


def _near(name: str, source: str, *others: str) -> str:
    names = {token.text for token in tokenize(source) if token.kind == "name"}
    known = {other.lower(): other for other in sorted(names.union(others) - {name})}
    close = difflib.get_close_matches(name.lower(), known, n=1, cutoff=0.75)
    return f" Is it the same as `{known[close[0]]}`, spelt differently?" if close else ""
