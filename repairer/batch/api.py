"""A whole run, for the command and for Python."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from repairer.batch.budget import TokenBudget
from repairer.batch.classes import Class, class_of, is_term, name_after, read_classes
from repairer.batch.dispatcher import Dispatcher
from repairer.batch.passes import Passes, Watcher
from repairer.batch.publishing import adopt_feedback, claim_folder, load, publish
from repairer.core.assignment import Assignment
from repairer.core.errors import InputError
from repairer.core.record import Repair
from repairer.engine.loading import PathName
from repairer.engine.options import Options
from repairer.report.stored_batch import StoredBatch
from repairer.store import Store


@dataclass(frozen=True)
class RunOptions:
    """Those of `repair batch` alone, under the same names."""

    jobs: int | None
    scheduler: str | None
    feedback: Path | None
    token_budget: int | None
    model_hints: bool


def repair_batch(
    submissions: PathName,
    assignment: Assignment | None = None,
    options: Options | None = None,
    *,
    out: PathName,
    jobs: int | None = None,
    scheduler: str | None = None,
    feedback: PathName | None = None,
    token_budget: int | None = None,
    model_hints: bool = False,
) -> list[Repair]:
    """Does what `repair batch` does, without a word, and returns a record for each student.

    `submissions` is a folder or a zip, or else a term file, which takes no `assignment`.
    Raises `InputError` for bad input, and `RepairerError` if no worker can run the tests.
    """
    path, folder, options = Path(submissions), Path(out), options or Options()
    if jobs is not None and jobs < 1:
        raise InputError("jobs: must be 1 or more")
    if is_term(path) != (assignment is None):
        raise InputError(f"{path}: a folder or zip needs an assignment, and a term file takes none")
    if assignment is None:
        classes = read_classes(path, options, folder)
    else:
        classes = [class_of(name_after(path), path, assignment, options, [folder])]
    notes = None if feedback is None else Path(feedback)
    how = RunOptions(jobs, scheduler, notes, token_budget, model_hints)
    return [row.record for row in run_classes(classes, folder, _Unwatched(), how).rows]


def run_classes(
    classes: Sequence[Class], out: Path, watcher: Watcher, how: RunOptions
) -> StoredBatch:
    options, budget = classes[0].options, TokenBudget(how.token_budget)
    if how.model_hints and not (options.model or options.base_url):
        raise InputError("--model-hints: needs --model or --base-url")
    classes = [replace(group, model_hints=how.model_hints) for group in classes]
    claim_folder(out)
    with Store(out) as store:
        adopt_feedback(out, how.feedback, watcher.warn)
        with Dispatcher(options, how.jobs, how.scheduler) as dispatcher:
            store.replace_entries(
                (entry for group in classes for entry in group.entries()),
                {group.name: group.summary() for group in classes},
            )
            watcher.expect(sum(key is not None for group in classes for key in group.keys))
            for group in classes:
                Passes(group, store, dispatcher, budget, watcher).run()
        batch = load(store, out)
        publish(batch, out)
    return batch


class _Unwatched:
    def stage(self, text: str) -> None: ...
    def expect(self, more: int) -> None: ...
    def advance(self, done: int, *, kept: bool = False) -> None: ...
    def warn(self, text: str) -> None: ...
