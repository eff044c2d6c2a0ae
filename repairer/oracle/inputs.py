"""Inputs shaped like the suite's own, or from the instructor's strategy, drawn once and kept."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from repairer.core.assignment import Assignment
from repairer.core.cache import Cache, content_key
from repairer.core.deadline import NEVER, Deadline
from repairer.core.errors import InputError, OutOfTime
from repairer.core.faults import contained
from repairer.core.protocols import Runner
from repairer.core.suite import Case
from repairer.oracle.sequences.recording import Script
from repairer.oracle.to_cases import UNCHECKED, Input, as_probes
from repairer.oracle.variety import KEPT, varied

VERSION = 12  # part of every cache key: raise it whenever this package would give other cases

_MOST_SECONDS = 60
_LONGEST_MESSAGE = 200


def generate_inputs(
    assignment: Assignment,
    runner: Runner,
    cache: Cache,
    *,
    seed: int = 0,
    deadline: Deadline = NEVER,
) -> tuple[Case, ...]:
    """Cases with nothing expected, from the suite or the strategy alone. No program runs."""
    inputs = plain_inputs(draw_pool(assignment, cache, seed, deadline))
    return as_probes(assignment.suite, inputs)


def plain_inputs(pool: Sequence[Input]) -> list[Input]:
    """Those that take no edge, or else the nearest that there are."""
    plain = [each for each in pool if each.edge is None]
    plain = plain or [each for each in pool if each.edge == UNCHECKED]
    return varied(plain, lambda each: each.function, lambda each: len(each.given), KEPT)


def draw_pool(
    assignment: Assignment,
    cache: Cache,
    seed: int,
    deadline: Deadline,
    numbers: Sequence[float] = (),
    words: Sequence[str] = (),
    scripts: Sequence[Script] = (),
) -> list[Input]:
    """Several times as many inputs as will be kept."""
    examples: list[tuple[str, str, str]] = [
        (c.kind, c.given, c.expected) for c in assignment.suite.cases if c.kind != "native"
    ]
    if not examples and not scripts and assignment.strategy is None:
        return []
    statement, strategy = assignment.statement, assignment.strategy
    key = content_key(VERSION, examples, statement, strategy, seed, numbers, words, scripts)
    if (stored := cache.get("oracle-inputs", key)) is not None:
        return [Input(*row) for row in stored]
    # Only an assignment's first run needs these, and they take a tenth of a second to import.
    from repairer.oracle.generate import draw_inputs
    from repairer.oracle.sequences.variation import plain_calls, vary_scripts
    from repairer.oracle.shapes.base import Context

    examples += plain_calls(scripts)
    rows = [] if strategy is None else _draw_in_child({"source": strategy, "seed": seed}, deadline)
    known = {given for _, given, _ in examples}
    pool = [each for each in dict.fromkeys(Input(*row) for row in rows) if each.given not in known]
    context = Context(tuple(numbers), frozenset(words))
    covered = {Input(*row).function for row in rows}
    with contained("inferring inputs"):
        pool += draw_inputs(examples, statement, seed, context, covered, deadline)
        pool += vary_scripts(scripts, context, seed)
        cache.put("oracle-inputs", key, pool)
    return pool


def _draw_in_child(request: dict[str, Any], deadline: Deadline) -> Any:
    """Apart from us, neither our loaded modules nor our hash seed can sway hypothesis."""
    deadline.check()
    ours = str(Path(__file__).resolve().parents[2])
    path = os.pathsep.join([*(os.path.abspath(entry) for entry in sys.path if entry), ours])
    needed = ("PATH", "HOME", "LD_LIBRARY_PATH", "PYTHONHOME", "SYSTEMROOT")
    environment = {name: os.environ[name] for name in needed if name in os.environ}
    environment |= {"PYTHONPATH": path, "PYTHONHASHSEED": "0", "HYPOTHESIS_NO_PLUGINS": "1"}
    with tempfile.TemporaryDirectory(prefix="repair-inputs-") as folder:
        Path(folder, "request.json").write_text(json.dumps(request), encoding="ascii")
        try:
            done = subprocess.run(
                [sys.executable, "-c", "from repairer.oracle.strategy import main; main()"],
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                timeout=min(_MOST_SECONDS, deadline.seconds_left),
            )
            reply = json.loads(Path(folder, "reply.json").read_bytes())
        except subprocess.TimeoutExpired:
            if not deadline.seconds_left:
                raise OutOfTime from None
            reply = {"error": f"it took more than {_MOST_SECONDS} s"}
        except FileNotFoundError:
            complaint = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            reply = {"error": complaint or f"it ended with status {done.returncode}"}
    if "error" not in reply:
        return reply["inputs"]
    cause = " ".join(reply["error"].split())[:_LONGEST_MESSAGE]
    raise InputError(f"the strategy file cannot be used: {cause}")
