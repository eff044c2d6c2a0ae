"""Input and output pairs, under their common namings."""

import re

from repairer.core.suite import Case, Suite, is_hidden
from repairer.suites.files import Folder, Source
from repairer.suites.module_name import DEFAULT
from repairer.suites.support import contents, data_files

_INPUT_WORD = re.compile(r"(?<![a-z])(?:inputs?|stdin|in)(?![a-z])", re.IGNORECASE)
_OUTPUT_WORDS = (
    "out", "output", "ans", "answer", "expected", "stdout", "expected_output", "exp", "sol",
)  # fmt: skip
_OUTPUT_WORD = re.compile(
    rf"(?<![a-z])(?:{'|'.join(sorted(_OUTPUT_WORDS, key=len, reverse=True))})s?(?![a-z])",
    re.IGNORECASE,
)
_SETTINGS = frozenset({"comparison", "prompts", "tolerance"})
_SLOT = "\0"


def read_pairs(source: Source) -> Suite | None:
    folder = source.folder
    pairs = _find_pairs(folder)
    # Expected outputs stay out of the sandbox, where a program could read them.
    data = data_files(folder, "", leave_out={path for pair in pairs for path in pair if path})
    cases = []
    for given, expected in pairs:
        if source.only in (None, given, expected):
            name, typed = given or expected, folder.text(given) if given else ""
            cases.append(Case(name, "stdin", typed, folder.text(expected), is_hidden(name)))
    if not cases:
        return None
    files = contents(folder, data)
    return Suite("pairs", tuple(cases), source.module or DEFAULT, files, unsettled=_SETTINGS)


def _find_pairs(folder: Folder) -> list[tuple[str | None, str]]:
    """Paths that are the same but for saying "input" where the other says "output".

    An `X.out` or `X.ans` alone is a test with no input.
    """
    texts = [path for path in folder if not path.endswith(".py")]
    inputs = {key: path for path in texts for key in _keys(_INPUT_WORD, path)}
    pairs: dict[str, tuple[str | None, str]] = {}
    for path in texts:
        keys = _keys(_OUTPUT_WORD, path)
        given = next((inputs[key] for key in keys if inputs.get(key, path) != path), None)
        if given is not None or (path.endswith((".out", ".ans")) and not folder.is_shared):
            pairs.setdefault(given or path, (given, path))
    return sorted(pairs.values(), key=lambda pair: _natural_order(pair[0] or pair[1]))


def _keys(word: re.Pattern[str], path: str) -> list[str]:
    """The path with a slot for every such word, and then for each alone."""
    each = [path[: found.start()] + _SLOT + path[found.end() :] for found in word.finditer(path)]
    return [word.sub(_SLOT, path), *each] if each else []


def _natural_order(path: str) -> list[str]:
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", path)]
