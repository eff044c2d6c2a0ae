"""What no patch may do: break the course's rules, or pass by cheating."""

import ast
from collections import Counter
from collections.abc import Iterator

from repairer.analysis import names
from repairer.core.assignment import Assignment
from repairer.search.blemishes import TOKENS_PER_BLEMISH, blemishes
from repairer.search.tricks import tricks
from repairer.source.parsing import parse
from repairer.source.program import Program, read
from repairer.source.tokens import row_tokens, rows


class Rulebook:
    """Judges a patch against where it started: the student's own habits are not held against it."""

    def __init__(self, assignment: Assignment, submission: str, reading: str) -> None:
        self._rules = assignment.rules
        own_rows = _row_words(submission)
        protected = _row_words("\n".join(self._rules.protected_lines))
        self._protected = Counter({row: own_rows[row] for row in protected})
        self._doctests = [
            row.strip() for row in submission.split("\n") if row.lstrip().startswith(">>> ")
        ]
        self._test_literals = _test_literals(assignment, submission)
        self._allowed: Counter[str] = Counter()
        if program := read(reading):
            self._allowed.update([*self._tricks(program), *blemishes(program)])
        if reference := read(assignment.reference or ""):  # it may have its reasons
            self._allowed |= Counter([*self._tricks(reference), *blemishes(reference)])
        if not read(reading):  # then the student's habits are unknown, and they get the benefit
            habits = ["lines folded together", "print as a value", "idle arithmetic"]
            self._allowed |= Counter(
                habits * reading.count("\n") + ["early exit"] * reading.count("exit(")
            )
        self._doctests = [row for row in self._doctests if read(submission) and row in reading]

    def allows(self, source: str) -> bool:
        program = read(source)
        if program is None or self._breaks_course_rules(program):
            return False
        if not all(row in source for row in self._doctests):
            return False
        return not self.cheats(program)

    def cheats(self, program: Program) -> bool:
        return bool(Counter(self._tricks(program)) - self._allowed)

    def surcharge(self, source: str) -> int:
        """How much larger a plainer patch may be, and still be preferred to this one."""
        program = read(source)
        added = Counter(blemishes(program) if program else ()) - self._allowed
        return TOKENS_PER_BLEMISH * added.total()

    def _breaks_course_rules(self, program: Program) -> bool:
        rules = self._rules
        if self._protected and self._protected - _row_words(program.source):
            return True
        if not (rules.banned_names or rules.banned_imports):
            return False
        everything = list(ast.walk(program.tree))
        own = {*names.variables(everything), *program.functions}
        used = set(names.uses(everything)) - own
        used |= {node.attr for node in everything if isinstance(node, ast.Attribute)}
        used |= {node.name for node in everything if isinstance(node, ast.alias)}
        modules = {module for node in everything for module in _imported(node)}
        return bool(used & rules.banned_names or modules & rules.banned_imports)

    def _tricks(self, program: Program) -> Iterator[str]:
        yield from tricks(program)
        for node in program.nodes:
            special = self._test_literals.intersection(_compared_literals(node))
            yield from (f"special case {literal}" for literal in sorted(special))


def _row_words(source: str) -> Counter[tuple[str, ...]]:
    words = (tuple(token.text for token in row_tokens(row)) for row in rows(source))
    return Counter(filter(None, words))


def _imported(node: ast.AST) -> Iterator[str]:
    """Each module that an import reaches, and the packages that hold it."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        for alias in node.names:
            parts = (prefix + alias.name).split(".")
            yield from (".".join(parts[: count + 1]) for count in range(len(parts)))


def _literal(node: ast.AST | None) -> str | None:
    """A literal in a form that is the same whether it was typed as input or written as code."""
    try:
        value = ast.literal_eval(node) if isinstance(node, ast.expr) else None
    except (ValueError, TypeError, SyntaxError, RecursionError):
        return None
    text = str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
    is_small = value is None or isinstance(value, bool) or text in ("0", "1", "2", "-1", "10")
    return None if is_small or not any(map(str.isalnum, text)) else text


def _compared_literals(node: ast.AST) -> Iterator[str]:
    operands: list[ast.expr | None] = []
    if isinstance(node, ast.Compare):
        if any(isinstance(op, ast.Eq | ast.NotEq | ast.In | ast.NotIn) for op in node.ops):
            operands = [node.left, *node.comparators]
            operands += [item for side in node.comparators for item in getattr(side, "elts", ())]
    elif isinstance(node, ast.Dict):
        operands = node.keys
    elif isinstance(node, ast.MatchValue):
        operands = [node.value]
    return filter(None, map(_literal, operands))


def _test_literals(assignment: Assignment, submission: str) -> frozenset[str]:
    """The tests' whole inputs, less those that the task or the student has a reason to name."""
    found: set[str | None] = set()
    for case in assignment.suite.cases:
        if case.kind == "stdin":
            found |= {
                _literal(ast.Constant(text)) for text in (case.given, *case.given.split("\n"))
            }
        elif tree := parse(case.given if case.kind == "call" else case.text):
            calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
            found |= {_literal(argument) for call in calls for argument in call.args}
    task = assignment.statement.lower().partition("example")[0].partition("input:")[0]
    known = {
        token.text.strip("\"'")
        for text in (submission, assignment.reference or "", task)
        for row in rows(text)
        for token in row_tokens(row)
    }
    return frozenset(text for text in found if text and not {text, text.lower()} & known)
