"""What no patch may do: break the course's rules, or pass by cheating."""

import ast
from collections import Counter
from collections.abc import Iterator

from repairer.analysis import names
from repairer.core.assignment import Assignment
from repairer.search.cheating import cheats, inputs_of_tests
from repairer.source.program import Program, read
from repairer.source.project import split_files
from repairer.source.tokens import row_words, rows


class PatchRules:
    """What the student's program or the reference already does is no cheating in a patch."""

    def __init__(self, assignment: Assignment, submission: str, start: str) -> None:
        self._course = assignment.rules
        self._files = split_files(submission)
        own_rows = _row_words(submission)
        protected = _row_words("\n".join(self._course.protected_lines))
        self._protected = Counter({row: own_rows[row] for row in protected})
        lines = map(str.strip, submission.split("\n") if read(submission) else ())
        self._doctests = [line for line in lines if line.startswith(">>> ")]
        self._test_inputs = inputs_of_tests(assignment, submission)
        self._is_script = all(case.kind == "stdin" for case in assignment.suite.cases)
        self._allowed: Counter[str] = Counter()
        for program in filter(None, map(read, (start, assignment.reference or ""))):
            self._allowed |= self._cheats(program)

    def refusal(self, source: str) -> str | None:
        """Why the program can be no patch, if it cannot."""
        program = read(source)
        if program is None:
            return "it does not parse"
        if not all(line in source for line in self._doctests):
            return "it removes a doctest"
        cheat = next(iter(self._cheats(program) - self._allowed), None)
        return cheat or self._changed_starter_code(source) or self._banned_use(program)

    def _cheats(self, program: Program) -> Counter[str]:
        return Counter(cheats(program, self._test_inputs, self._is_script))

    def _changed_starter_code(self, source: str) -> str | None:
        if self._protected and self._protected - _row_words(source):
            return "it changes a protected line"
        files = split_files(source)
        if files.keys() != self._files.keys():
            return "it adds or removes a file"
        supplied = sorted(self._course.protected_files.intersection(files))
        changed = (p for p in supplied if _row_words(files[p]) != _row_words(self._files[p]))
        return next((f"it changes {path!r}, which the course supplied" for path in changed), None)

    def _banned_use(self, program: Program) -> str | None:
        course = self._course
        if not (course.banned_names or course.banned_imports):
            return None
        everything = list(ast.walk(program.tree))
        own = {*names.variables(everything), *program.functions}
        used = set(names.uses(everything)) - own
        used |= {node.attr for node in everything if isinstance(node, ast.Attribute)}
        used |= {node.name for node in everything if isinstance(node, ast.alias)}
        modules = {module for node in everything for module in _imported(node)}
        banned = used & course.banned_names | modules & course.banned_imports
        return f"the course bans {min(banned)}" if banned else None


def _row_words(source: str) -> Counter[tuple[str, ...]]:
    words = map(row_words, rows(source))
    return Counter(filter(None, words))


def _imported(node: ast.AST) -> Iterator[str]:
    """Each module that an import reaches, and the packages that hold it."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        for alias in node.names:
            parts = (prefix + alias.name).split(".")
            yield from (".".join(parts[: count + 1]) for count in range(len(parts)))
