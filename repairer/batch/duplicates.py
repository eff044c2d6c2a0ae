"""Programs that are equal but for comments, blank lines and spacing."""

from dataclasses import replace

from repairer.core.cache import content_key
from repairer.core.deadline import Deadline
from repairer.core.errors import OutOfTime, SandboxError
from repairer.core.record import PartialRepair, Repair
from repairer.engine.engine import Engine
from repairer.engine.explainer import PatchExplainer
from repairer.engine.interpreter import room_to_recurse
from repairer.source.distance import token_distance
from repairer.source.layout import restore_layout
from repairer.source.project import split_files
from repairer.source.tokens import split_comment, tokenize
from repairer.submissions.submission import Submission


def duplicate_key(submission: Submission) -> str:
    tokens = [token.text or token.kind.upper() + "\n" for token in tokenize(submission.source)]
    return content_key(tokens, submission.helpers, list(split_files(submission.source)))


def adapt(
    engine: Engine, duplicate: Submission, first: Submission, record: Repair
) -> Repair | None:
    """The first's record in the duplicate's layout and line numbers, or None if it does not fit.

    Spacing can matter, as with tabs or a test that reads the file, so both texts are run again.
    """
    if record.diagnosis is None or record.status not in ("repaired", "not_repaired"):
        return None
    if any(part.decodable() is not part for part in (*first.parts, *duplicate.parts)):
        return None
    deadline = Deadline.after(engine.options.seconds)
    try:
        with room_to_recurse():
            _, verdict, diagnosis = engine.examine(duplicate, deadline)
            fails_alike = diagnosis.label == record.diagnosis.label
            if not fails_alike or verdict.passes != record.tests.passed_before:
                return None
            patch = record if record.status == "repaired" else record.partial
            if patch is not None:
                patched = restore_layout(duplicate.source, first.with_patch(patch).source)
                if not _fits(engine, duplicate, patched, patch, deadline):
                    return None
                fields = duplicate.as_patch(patched)._asdict()
                if record.partial:
                    fields = {"partial": replace(record.partial, **fields)}
                record = replace(record, **fields)
            explainer = PatchExplainer(engine.prepared, duplicate, record, deadline, verdict)
            return explainer.explained(diagnosis)
    except (OutOfTime, SandboxError):
        return None


def _fits(
    engine: Engine,
    duplicate: Submission,
    patched: str,
    patch: Repair | PartialRepair,
    deadline: Deadline,
) -> bool:
    if token_distance(duplicate.source, patched) != patch.edit_distance:
        return False
    if not _comments(patched) <= _comments(duplicate.source):  # any other is the first student's
        return False
    verdict = engine.prepared.runner(duplicate.helpers).confirm(patched, deadline=deadline)
    return verdict.passes == patch.passed if isinstance(patch, PartialRepair) else verdict.passed


def _comments(source: str) -> set[str]:
    return {split_comment(line)[1][1:].strip() for line in source.split("\n")} - {""}
