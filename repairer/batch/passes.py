"""One class from start to finish: grade, repair, and with a model, try what is left again.

Each pass is given only what whole passes before it found, so no result depends on the number of
workers or on the order in which they finish.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial
from typing import Protocol

from repairer.batch.budget import TokenBudget
from repairer.batch.classes import Class
from repairer.batch.dispatcher import Dispatcher, do_all
from repairer.batch.duplicates import duplicate_key
from repairer.batch.privacy import names_in_programs
from repairer.batch.tasks import GradeTask, PrepareTask, RepairTask, WorkerSetup, failure
from repairer.core.assignment import Assignment
from repairer.core.cache import content_key
from repairer.core.errors import RepairerError
from repairer.core.record import Repair
from repairer.store import Result, Store, Stored

_GRADED_AT_ONCE = 32


class Watcher(Protocol):
    """Hears how a run goes. Counts are of students."""

    def stage(self, text: str) -> None: ...
    def expect(self, more: int) -> None: ...
    def advance(self, done: int, *, kept: bool = False) -> None: ...
    def warn(self, text: str) -> None: ...


class Passes:
    def __init__(
        self,
        group: Class,
        store: Store,
        dispatcher: Dispatcher,
        budget: TokenBudget,
        watcher: Watcher,
    ) -> None:
        self._class, self._store = group, store
        self._dispatcher, self._budget, self._watcher = dispatcher, budget, watcher
        self._files, self._options = group.files, group.options
        self._assignment = replace(group.assignment, warnings=())  # said once, not in each record
        self._students = Counter(key for key in group.keys if key)
        self._duplicate_keys = {key: duplicate_key(file) for key, file in self._files.items()}
        self._names: tuple[str, ...] = ()
        if group.asks_model:
            self._names = names_in_programs(group.export.uploads, self._assignment)

    def run(self) -> None:
        correct = self._grade()
        assignment = self._with_class(correct)
        programs = frozenset(self._duplicate_keys[key] for key in correct)
        donors = self._store.save_donors(programs)
        had = cache(self._store.donors)
        results: dict[str, Stored] = {}
        for key in self._files:
            stored = self._store.result(key)
            if stored and self._still_holds(stored, had(stored.donors), programs):
                results[key] = stored
        self._watcher.advance(sum(self._students[key] for key in results), kept=True)
        waiting = [key for key in self._files if key not in results]
        for found in self._repair("repairing", assignment, waiting):
            fresh = {key: Stored(one, donors, self._options.seconds) for key, one in found.items()}
            self._store.save_results(fresh)
            results |= fresh
        if self._options.uses_model and not self._budget.is_spent:
            self._second_pass(assignment, results)

    def _grade(self) -> list[str]:
        """The keys of the files that pass. A failure to grade costs the class only some donors."""
        grades = {key: self._store.grade(key) for key in self._files}
        if waiting := [key for key, grade in grades.items() if grade is None]:
            self._watcher.stage(f"{self._class.name}: grading")
            setup = self._prepared(replace(self._assignment, peers=(), history=()), False)
            lots = [
                waiting[n : n + _GRADED_AT_ONCE] for n in range(0, len(waiting), _GRADED_AT_ONCE)
            ]
            tasks = [
                GradeTask(tuple(map(self._files.__getitem__, lot)), self._each) for lot in lots
            ]
            grade = partial(self._dispatcher.do, setup)
            for index, answer in do_all(grade, tasks, self._dispatcher.width()):
                if not isinstance(answer, RepairerError):
                    self._store.save_grades(found := dict(zip(lots[index], answer, strict=True)))
                    grades |= found
        return [key for key, grade in grades.items() if grade]

    def _with_class(self, correct: list[str]) -> Assignment:
        """Correct programs become peers, and the attempts that led to them become history."""
        peers = {self._duplicate_keys[key]: self._files[key].source for key in correct}
        passing = set(correct)
        history = {
            (*upload.earlier, self._files[key].source)
            for key, upload in zip(self._class.keys, self._class.export.uploads, strict=True)
            if key and key in passing and upload.earlier
        }
        given = self._assignment
        known = set(given.peers)
        return replace(
            given,
            peers=(*given.peers, *(source for source in peers.values() if source not in known)),
            history=(*given.history, *sorted(history)),
        )

    def _still_holds(self, stored: Stored, had: frozenset[str], has: frozenset[str]) -> bool:
        """A new donor is a new chance for the unrepaired. One that goes takes its code along."""
        record = stored.result.record
        if stored.result.retryable or (record.deadline_hit and stored.seconds < self._each):
            return False
        if record.status == "not_repaired":
            return had == has
        return record.status != "repaired" or had <= has

    def _second_pass(self, assignment: Assignment, results: dict[str, Stored]) -> None:
        """The model sees how classmates' programs were repaired, and the better result stays."""
        pairs = {
            self._duplicate_keys[key]: (file.source, file.with_patch(record).source)
            for key, file in self._files.items()
            if (record := results[key].result.record).status == "repaired"
            and not record.rewrite
            and results[key].examples is None
        }
        examples = content_key(sorted(pairs))
        waiting = [
            key
            for key in self._files
            if _is_left(results[key].result.record) and results[key].examples != examples
        ]
        if not pairs or not waiting:
            return
        self._watcher.expect(sum(self._students[key] for key in waiting))
        assignment = replace(assignment, history=(*assignment.history, *pairs.values()))
        for found in self._repair("asking the model again", assignment, waiting):
            self._store.save_results(
                {key: _better(results[key], second, examples) for key, second in found.items()}
            )

    def _repair(
        self, stage: str, assignment: Assignment, keys: list[str]
    ) -> Iterable[dict[str, Result]]:
        """Duplicates finish together, and so are stored together."""
        if not keys:
            return
        self._watcher.stage(f"{self._class.name}: {stage}")
        setup = self._prepared(assignment, True)
        by_program: dict[str, list[str]] = {}
        for key in keys:
            by_program.setdefault(self._duplicate_keys[key], []).append(key)
        groups = list(by_program.values())
        tasks = [
            RepairTask(
                tuple(self._files[key] for key in group), self._each, self._class.model_hints
            )
            for group in groups
        ]
        at_once = min(self._dispatcher.width(self._class.asks_model), len(tasks))

        def repair(task: RepairTask) -> list[Result]:
            return self._budget.spend(task, at_once, partial(self._dispatcher.do, setup))

        for index, answer in do_all(repair, tasks, at_once):
            group = groups[index]
            if isinstance(answer, RepairerError):
                answer = [failure(str(answer), retryable=True)] * len(group)
            yield dict(zip(group, answer, strict=True))
            self._watcher.advance(sum(self._students[key] for key in group))

    def _prepared(self, assignment: Assignment, generate: bool) -> WorkerSetup:
        setup = WorkerSetup.of(assignment, self._options, self._names)
        try:
            note = self._dispatcher.do(setup, PrepareTask(generate))
        except RepairerError as error:
            raise type(error)(f"{self._class.name}: {error}") from None
        if note:
            self._watcher.warn(note)
        return setup

    @property
    def _each(self) -> float:
        return self._options.seconds


def _is_left(record: Repair) -> bool:
    return record.status == "not_repaired" or record.rewrite


def _better(first: Stored, second: Result, examples: str) -> Stored:
    def rank(record: Repair) -> tuple[bool, int, bool, int]:
        passed = record.partial.passed if record.partial else record.tests.passed_after
        disagrees = record.agrees_with_reference is False
        size = (record.partial or record).edit_distance or 0
        return record.status != "repaired", -passed, disagrees, size

    if second.retryable:  # the first result stands, with the cause, until a later run
        record, cause = first.result.record, second.record.error
        warnings = (*record.warnings, cause) if cause else second.record.warnings
        kept = replace(first.result, record=replace(record, warnings=warnings), retryable=True)
        return first._replace(result=_with_cost(kept, first.result, second))
    best = min(first.result, second, key=lambda result: rank(result.record))
    return first._replace(result=_with_cost(best, first.result, second), examples=examples)


def _with_cost(kept: Result, *passes: Result) -> Result:
    record = replace(
        kept.record,
        model_tokens=sum(one.record.model_tokens for one in passes),
        model_seconds=round(sum(one.record.model_seconds for one in passes), 2),
    )
    seconds = sum(one.extras.seconds or 0 for one in passes)
    return replace(kept, record=record, extras=replace(kept.extras, seconds=seconds))
