"""Text that a patch may not spend: its tokens could make new code look cheaper than it is."""

from itertools import chain

from repairer.analysis.calls import functions
from repairer.source.program import is_docstring, read


def untouchable_texts(source: str, finished: frozenset[str] = frozenset()) -> list[str]:
    """Docstrings, and the functions named in `finished`."""
    program = read(source)
    if program is None:
        return []
    defined = functions(program)
    done = (function for name, function in defined.items() if name in finished)
    docstrings = (f.body[0] for f in defined.values() if is_docstring(f.body[0]))
    return [program.text(node) for node in chain(done, docstrings)]
