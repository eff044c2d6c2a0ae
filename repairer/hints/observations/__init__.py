"""What a student's program did on a test, in sentences. None of it needs a patch."""

from collections.abc import Callable, Iterator

from repairer.core.faults import contained
from repairer.hints.observations import (
    expressions,
    files,
    handlers,
    iterating,
    logic,
    loops,
    near_misses,
    objects,
    parameters,
    printing,
    quoting,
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
    logic.foregone,
    printing.never_called,
    quoting.taken_literally,
    parameters.replaced_unread,
    objects.not_overridden,
    objects.stale_attribute,
    objects.class_count_on_object,
    iterating.wrong_items,
    iterating.stops_short,
    iterating.one_name_for_two_loops,
    expressions.set_against_itself,
    loops.left_on_first_pass,
    loops.reset,
    loops.end_marker_used,
    handlers.loop_abandoned,
    handlers.caught_too_soon,
    handlers.never_raised,
    files.used_up,
    files.reopened,
    results.discarded,
    results.none_kept,
    sharing.added_again,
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
    logic.else_of_another,
    logic.uncompared_part,
    printing.too_much,
    printing.broken_lines,
    near_misses.near_misses,
    surprises.surprises,
    surprises.wrong_depth,
    surprises.cut_off,
    surprises.order_lost,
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
                key = (observe, one.node)
                if key not in found or one.weight > found[key].weight:
                    found[key] = one._replace(observer=observe.__name__)
    return sorted(found.values(), key=lambda one: -one.weight)
