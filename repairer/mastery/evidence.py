"""What one submission shows of each concept."""

from repairer.core.record import Repair
from repairer.mastery.usage import TRACED, concepts_used
from repairer.mistakes import CONCEPTS, UNKNOWN
from repairer.source.parsing import parse
from repairer.submissions.submission import Submission

_UNREADABLE = {"syntax": "syntax", "indentation": "blocks", "tab": "blocks"}
_NAMED = TRACED.intersection(CONCEPTS.values())


def observe(submission: Submission, record: Repair) -> dict[str, bool]:
    """Right or wrong, for each concept that it says anything about.

    A concept is right only where every fault is accounted for and lies elsewhere. So a doubtful
    patch, or none, shows only whether Python could read the program.
    """
    diagnosis = record.diagnosis
    if diagnosis is None or record.status == "error":
        return {}
    mistakes = diagnosis.mistakes if record.confidence != "low" else ()
    wrong = {m.concept for m in mistakes if m.name != "unwritten_function"}
    wrong |= {_UNREADABLE[label] for label in diagnosis.labels if label in _UNREADABLE}
    explained = bool(mistakes) and all(mistake.name != UNKNOWN for mistake in mistakes)
    tree, used = parse(submission.source), set[str]()
    if record.status == "repaired" and explained and not record.rewrite:
        readable = tree or parse(submission.with_patch(record).source)
        used = concepts_used(readable) if readable else used
    elif record.status == "already_correct" and record.agrees_with_reference is not False:
        used = concepts_used(tree) if tree else used
    elif tree and tree.body:
        used = {"syntax"}
    return {concept: concept not in wrong for concept in sorted((used | wrong) & _NAMED)}
