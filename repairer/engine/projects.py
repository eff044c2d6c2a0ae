"""Other people's programs, laid out as one submission is, so that their files line up."""

import posixpath
from dataclasses import replace

from repairer.core.assignment import Assignment
from repairer.source.decoding import decode
from repairer.source.project import is_project, join_files, split_files
from repairer.submissions.submission import Submission

_PEERS_FOR_A_STARTER = 3  # fewer may have written a short file alike by chance


def fitted_to(assignment: Assignment, submission: Submission) -> Assignment:
    """With donors that have exactly the submission's files, and its protected files named."""
    own, reference = split_files(submission.source), assignment.reference
    attempts = [attempt for student in assignment.history for attempt in student]
    if not own and not any(map(is_project, (reference or "", *assignment.peers, *attempts))):
        return assignment
    module = assignment.suite.module.replace(".", "/")
    main = f"{module}/__init__.py" if f"{module}/__init__.py" in own else f"{module}.py"

    def files_of(donor: str) -> dict[str, str]:
        return split_files(donor if is_project(donor) else join_files({main: donor}))

    def fit(files: dict[str, str]) -> str:
        if own:
            return join_files({path: files.get(path, text) for path, text in own.items()})
        return files.get(main) or files.get(f"{module}/__init__.py", "")

    peers = [files_of(peer) for peer in assignment.peers]
    witnesses = peers if len(peers) >= _PEERS_FOR_A_STARTER else []
    if reference is not None:
        beside = {
            posixpath.normpath(posixpath.join(posixpath.dirname(module), path)): decode(data).text
            for path, data in assignment.reference_helpers
            if path.endswith(".py")
        }
        witnesses = [split_files(join_files(beside)) | files_of(reference)]
        reference = fit(witnesses[0])
    same = [p for p in own if witnesses and all(other.get(p) == own[p] for other in witnesses)]
    protected = frozenset(same if len(same) < len(own) else ())
    return replace(
        assignment,
        reference=reference,
        peers=tuple(map(fit, peers)),
        history=tuple(tuple(fit(files_of(one)) for one in each) for each in assignment.history),
        rules=replace(assignment.rules, protected_files=protected),
    )
