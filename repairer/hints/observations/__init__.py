"""What a student's program did on a test, in sentences. None of it needs a patch."""

from collections.abc import Callable, Iterator

from repairer.core.faults import contained
from repairer.hints.observations import (
    expressions,
    files,
    handlers,
    loops,
    near_misses,
    printing,
    results,
    sharing,
    surprises,
    unread,
)
from repairer.hints.observations.base import Observation, Run, Weight
from repairer.hints.observations.crashes import crashed
from repairer.hints.observations.origins import how_it_ended

__all__ = ["Observation", "Run", "Weight", "crashed", "how_it_ended", "oddities"]

# Of two with one weight, the earlier is told: a cause before its effect.
_OBSERVERS: tuple[Callable[[Run], Iterator[Observation]], ...] = (
    handlers.not_caught,
    crashed,
    loops.endless,
    loops.changed_while_looping,
    expressions.always_true,
    expressions.set_against_itself,
    loops.left_on_first_pass,
    loops.reset,
    loops.end_marker_used,
    handlers.loop_abandoned,
    files.used_up,
    files.reopened,
    results.discarded,
    sharing.shared_default,
    sharing.shared_attribute,
    sharing.repeated_rows,
    sharing.two_names,
    sharing.argument_changed,
    results.unreachable,
    results.returns_nothing,
    unread.never_read,
    unread.forgotten,
    results.not_stored,
    results.lost_in_swap,
    printing.none_printed,
    printing.too_much,
    near_misses.near_misses,
    surprises.surprises,
    expressions.earlier_branch,
    expressions.calculations,
    sharing.lasting_state,
    loops.never_changes,
    expressions.comparisons,
    loops.no_passes,
)


def oddities(run: Run) -> list[Observation]:
    """The weightiest first, and one for each observer and place."""
    found: dict[object, Observation] = {}
    for observe in _OBSERVERS:
        with contained(f"the observer {observe.__name__}"):
            for one in observe(run):
                found.setdefault((observe, one.node), one._replace(observer=observe.__name__))
    return sorted(found.values(), key=lambda one: -one.weight)
