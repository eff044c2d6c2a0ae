"""A whole run, for the command and for Python."""

from collections.abc import Sequence
from pathlib import Path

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


def repair_batch(
    submissions: PathName,
    assignment: Assignment | None = None,
    options: Options | None = None,
    *,
    out: PathName,
    jobs: int | None = None,
    scheduler: str | None = None,
    feedback: PathName | None = None,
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
    batch = run_classes(classes, folder, _Unwatched(), jobs, scheduler, notes)
    return [row.record for row in batch.rows]


def run_classes(
    classes: Sequence[Class],
    out: Path,
    watcher: Watcher,
    jobs: int | None,
    scheduler: str | None,
    feedback: Path | None,
) -> StoredBatch:
    claim_folder(out)
    with Store(out) as store:
        adopt_feedback(out, feedback, watcher.warn)
        with Dispatcher(classes[0].options, jobs, scheduler) as dispatcher:
            store.replace_entries(
                (entry for group in classes for entry in group.entries()),
                {group.name: group.summary() for group in classes},
            )
            watcher.expect(sum(key is not None for group in classes for key in group.keys))
            for group in classes:
                Passes(group, store, dispatcher, watcher).run()
        batch = load(store, out)
        publish(batch, out)
    return batch


class _Unwatched:
    def stage(self, text: str) -> None: ...
    def expect(self, more: int) -> None: ...
    def advance(self, done: int, *, kept: bool = False) -> None: ...
    def warn(self, text: str) -> None: ...
