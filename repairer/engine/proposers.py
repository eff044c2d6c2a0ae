"""Which proposers can run on a submission, wired to what they need."""

from collections.abc import Sequence
from functools import cache, partial
from typing import TYPE_CHECKING

from repairer.core.assignment import Assignment
from repairer.core.deadline import Deadline
from repairer.core.protocols import Model, Proposer, Runner
from repairer.source.parsing import syntax_error
from repairer.submissions.reading import layout_of

if TYPE_CHECKING:
    from repairer.mistakes.evidence import Task
    from repairer.mistakes.prior import Prior

_SAMPLES = {"quick": 1, "normal": 2, "thorough": 4}
_MOST_STUDENTS = 40  # whose fixes adapt the prior; each takes about 30 ms to count
_priors: dict[object, "Prior"] = {}  # the latest course's, since a batch asks for every submission


def build_proposers(
    source: str,
    assignment: Assignment,
    runner: Runner,
    model: Model | None,
    *,
    names: Sequence[str],
    effort: str,
    seed: int,
    deadline: Deadline,
) -> list[Proposer]:
    """Each is imported only if it has work to do, since start-up is much of an easy repair."""
    proposers: list[Proposer] = []
    if "syntax" in names and syntax_error(source):
        from repairer.proposers.syntax import SyntaxProposer

        proposers.append(SyntaxProposer())
    if "mutation" in names:
        from repairer.proposers.mutation import MutationProposer

        prior = partial(_course_prior, assignment, runner, deadline)
        proposers.append(MutationProposer(task_of(assignment), prior))
    if "transplant" in names and (assignment.reference or assignment.peers or assignment.history):
        from repairer.proposers.transplant import Donors, GraftProposer, TransplantProposer

        donors = Donors(assignment)
        proposers += [TransplantProposer(donors), GraftProposer(donors)]
    if "model" in names and model is not None:
        from repairer.proposers.model import MixingProposer, ModelProposer
        from repairer.proposers.mutation import mutants
        from repairer.search.few_shot_pairs import build_examples

        examples = cache(lambda: build_examples(assignment, runner, mutants, deadline))
        samples = _SAMPLES[effort]
        asker = ModelProposer(
            model, assignment, examples, seed=seed, samples=samples, alone=set(names) == {"model"}
        )
        proposers += [asker, MixingProposer(asker.answers)]
    return proposers


def task_of(assignment: Assignment) -> "Task":
    from repairer.mistakes.evidence import Task

    own = tuple(assignment.suite.module.split("."))
    names = (one.parts[-1] for one in layout_of(assignment).imports if one.parts[:-1] == own)
    return Task(assignment.statement, tuple(filter(str.isidentifier, names)))


def _course_prior(assignment: Assignment, runner: Runner, deadline: Deadline) -> "Prior":
    """The learnt prior, adapted to the edit with which each student of the history passed."""
    from repairer.mistakes.count_fixes import adapted
    from repairer.mistakes.prior import learnt_prior
    from repairer.search.few_shot_pairs import history_examples

    if not assignment.history:
        return learnt_prior()
    key = (assignment.suite, assignment.history)
    if (prior := _priors.get(key)) is None:
        history = [attempts for attempts in assignment.history if len(attempts) > 1]
        found = history_examples(history[:_MOST_STUDENTS], assignment.suite, runner, deadline)
        last_faulty = {example.correct: example.faulty for example in reversed(found)}
        prior = adapted(learnt_prior(), ((faulty, fix) for fix, faulty in last_faulty.items()))
        _priors.clear()
        _priors[key] = prior
    return prior
