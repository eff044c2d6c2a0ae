"""A crash, explained with the values that caused it."""

from collections.abc import Iterator

from repairer.hints.observations.base import Observation, Run
from repairer.hints.observations.crashes import indexes, lookups, outside, types, values
from repairer.hints.observations.crashes.site import Crash

_BY_CLASS = {
    "IndexError": indexes.index_error,
    "KeyError": lookups.key_error,
    "NameError": lookups.name_error,
    "AttributeError": lookups.attribute_error,
    "EOFError": lookups.out_of_input,
    "ImportError": outside.import_error,
    "FileNotFoundError": outside.missing_file,
    "TypeError": types.type_error,
    "ValueError": values.value_error,
    "ZeroDivisionError": values.zero_division,
    "RecursionError": values.recursion_error,
    "RuntimeError": values.changed_size,
}


def crashed(run: Run) -> Iterator[Observation]:
    failure = run.outcome.failure
    if run.outcome.result == "raised" and failure and failure.lines:
        crash = Crash(run, failure)
        own = [_BY_CLASS[name] for name in failure.classes if name in _BY_CLASS]
        yield from filter(
            None, (explain(crash) for explain in (*own, values.no_such_item, values.any_error))
        )
