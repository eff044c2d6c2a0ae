"""Which lines the failing tests point at, from coverage (Ochiai's coefficient)."""

import math
from collections import Counter
from collections.abc import Iterable

from repairer.analysis.calls import functions_entered
from repairer.core.verdict import Trace
from repairer.source.program import Program


def ochiai(failing: Iterable[Iterable[int]], passing: Iterable[Iterable[int]]) -> dict[int, float]:
    """For each line that a failing run reached: 1 if all of them did, and no passing run."""
    runs = list(failing)
    failed = Counter(line for lines in runs for line in lines)
    passed = Counter(line for lines in passing for line in lines)
    return {
        line: count / math.sqrt(len(runs) * (count + passed[line]))
        for line, count in failed.items()
    }


def suspicious_lines(traces: Iterable[Trace]) -> dict[int, float]:
    ran = [trace for trace in traces if trace.outcome.result != "skipped"]
    return ochiai(
        (trace.lines for trace in ran if not trace.outcome.passed),
        (trace.lines for trace in ran if trace.outcome.passed),
    )


def suspect_functions(program: Program, traces: Iterable[Trace]) -> list[str]:
    """Those that a failing run entered, by qualified name."""
    return functions_entered(program, suspicious_lines(traces))
