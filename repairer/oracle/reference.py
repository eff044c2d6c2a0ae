"""The reference's answers, on the inputs that best cover what it does."""

import ast
import re
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from repairer.core.deadline import Deadline
from repairer.core.protocols import Runner
from repairer.core.suite import Suite
from repairer.oracle.answers import agree, answer_of, sort_of, usable
from repairer.oracle.rounding import shifted_copies
from repairer.oracle.to_cases import REORDERED, UNCHECKED, Answered, Input, as_cases, as_probes
from repairer.oracle.variety import KEPT, varied
from repairer.source.parsing import parse

_PER_EDGE = 12
_KEPT = {None: KEPT, UNCHECKED: KEPT // 5, REORDERED: KEPT // 8}
_SIGNS = {  # of provision for an edge within one line
    "empty": r"\bdefault ?=|\bif \w+ else\b|\bif not \w+:",
    "zero": r"\bif \w+ == 0 else\b",
    "negative": r"\babs\(\w+\)|-inf\b|-math\.inf\b",
    "blanks": r"\.strip\(\)",
}
_FEWEST_STEPS, _MOST_STEPS = 300, 2000
_MOST_SORTS = 12
_LIBRARY_COST = 4  # steps do not count the work inside numpy and the like, so fewer cases are kept


@dataclass(frozen=True)
class Reference:
    source: str
    suite: Suite
    runner: Runner
    deadline: Deadline

    def constants(self) -> tuple[list[float], list[str]]:
        """The numbers and the words in its text."""
        values = [node.value for node in self._nodes() if isinstance(node, ast.Constant)]
        numbers = {v for v in values if isinstance(v, int | float) and 2 < v < 1e18}
        words = {v.lower() for v in values if isinstance(v, str) and len(v) < 30}
        return sorted(numbers), sorted(words)

    def step_limit(self) -> int | None:
        """What a generated case may cost. None where the reference fails most of the suite."""
        plain = [case for case in self.suite.cases if case.kind != "native"]
        traces = self.runner.trace(self.source, plain, deadline=self.deadline) if plain else ()
        steps = [trace.steps for trace in traces if trace.outcome.passed]
        if 2 * len(steps) < len(plain):
            return None
        if not steps:
            return _MOST_STEPS
        return max(_FEWEST_STEPS, 2 * min(steps), min(_MOST_STEPS, 4 * max(steps)))

    def prints_only_what_is_expected(self) -> bool:
        cases = [case for case in self.suite.cases if case.kind == "stdin"]
        outcomes = self.runner.screen([self.source], cases, deadline=self.deadline)[0].outcomes
        pairs = zip(cases, outcomes, strict=True)
        return all(case.expected.split() == outcome.actual.split() for case, outcome in pairs)

    def answers(self, pool: Sequence[Input], steps: int) -> tuple[list[Answered], list[str]]:
        """Its answers to the inputs that are kept, and the edges that it has code for."""
        rows = usable(self._answer(pool, steps), self.suite)
        paths = self._repeatable_paths(self.clear_of_rounding_ties(rows, steps), steps)
        # An answer that is one of a kind only echoes its input, and would crowd out true kinds.
        sorts_seen = Counter(sort_of(row.answer) for row in paths)
        few = len(sorts_seen) <= _MOST_SORTS
        sorts = {text for text, count in sorts_seen.most_common(_MOST_SORTS) if few or count > 2}

        def kind(row: Answered) -> object:
            sort = sort_of(row.answer)
            return row.input.function, paths[row], sort if sort in sorts else None

        chosen: list[Answered] = []
        cost = _LIBRARY_COST if self._uses_a_library() else 1
        for edge in dict.fromkeys(row.input.edge for row in paths):
            group = [row for row in paths if row.input.edge == edge]
            limit = _KEPT.get(edge, _PER_EDGE) // cost
            chosen += varied(group, kind, lambda row: len(row.input.given), limit)
        return chosen, self._edges_provided_for(paths)

    def _edges_provided_for(self, paths: dict[Answered, frozenset[int]]) -> list[str]:
        """An author who wrote a line that only an edge reaches had that edge in mind."""
        usual = {line for row, lines in paths.items() if not row.input.edge for line in lines}
        edges = {row.input.edge for row, lines in paths.items() if usual and not lines <= usual}
        # A script strips and tests its input out of habit, and a function does not.
        if any(row.input.kind == "call" for row in paths):
            edges |= {edge for edge, sign in _SIGNS.items() if re.search(sign, self.source)}
        return sorted(edge for edge in edges if edge in _SIGNS)

    def _nodes(self) -> list[ast.AST]:
        tree = parse(self.source)
        return list(ast.walk(tree)) if tree else []

    def _uses_a_library(self) -> bool:
        nodes = self._nodes()
        names = [n.module or "" for n in nodes if isinstance(n, ast.ImportFrom)]
        names += [alias.name for n in nodes if isinstance(n, ast.Import) for alias in n.names]
        return any(name.partition(".")[0] not in sys.stdlib_module_names for name in names)

    def _answer(self, pool: Sequence[Input], steps: int) -> list[Answered]:
        source = self.source
        if "random" in source and "__future__" not in source:  # a runner may seed all runs alike
            source = f"__import__('random').seed()\n{source}"
        probes = as_probes(self.suite, pool)
        [verdict] = self.runner.screen([source], probes, steps=steps, deadline=self.deadline)
        pairs = zip(pool, verdict.outcomes, strict=True)
        answers = ((each, answer_of(each.kind, outcome)) for each, outcome in pairs)
        return [Answered(each, answer) for each, answer in answers if answer is not None]

    def clear_of_rounding_ties(self, rows: list[Answered], steps: int) -> list[Answered]:
        copies = shifted_copies(self.source)
        if not copies:
            return rows
        cases = as_cases(self.suite, rows)
        verdicts = self.runner.screen(copies, cases, steps=2 * steps, deadline=self.deadline)
        clear = [row for at, row in enumerate(rows) if all(v.outcomes[at].passed for v in verdicts)]
        # Ties are the exception. Where most answers move, the shift reached an unrounded value.
        return clear if 2 * len(clear) > len(rows) else rows

    def _repeatable_paths(self, rows: list[Answered], steps: int) -> dict[Answered, frozenset[int]]:
        """The lines that each input runs, where this second run gives the same answer."""
        probes = as_probes(self.suite, (row.input for row in rows))
        traces = self.runner.trace(self.source, probes, steps=steps, deadline=self.deadline)
        paths = {
            row: trace.lines
            for row, trace in zip(rows, traces, strict=True)
            if agree(row.input.kind, row.answer, answer_of(row.input.kind, trace.outcome))
        }
        # Where a function often differs from itself, the times that it did not were luck.
        runs = Counter(row.input.function for row in rows)
        repeats = Counter(row.input.function for row in paths)
        steady = {function for function in runs if repeats[function] >= 0.9 * runs[function]}
        return {row: lines for row, lines in paths.items() if row.input.function in steady}
