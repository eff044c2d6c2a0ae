"""Which proposers can run on a submission, wired to what they need."""

from collections.abc import Sequence
from functools import cache

from repairer.core.assignment import Assignment
from repairer.core.deadline import Deadline
from repairer.core.protocols import Model, Proposer, Runner
from repairer.source.parsing import syntax_error

_SAMPLES = {"quick": 1, "normal": 2, "thorough": 4}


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

        proposers.append(MutationProposer(assignment.statement))
    if "transplant" in names and (assignment.reference or assignment.peers or assignment.history):
        from repairer.proposers.transplant import Donors, GraftProposer, TransplantProposer

        donors = Donors(assignment)
        proposers += [TransplantProposer(donors), GraftProposer(donors)]
    if "model" in names and model is not None:
        from repairer.proposers.model import MixingProposer, ModelProposer
        from repairer.proposers.mutation import mutants
        from repairer.search.examples import build_examples

        examples = cache(lambda: build_examples(assignment, runner, mutants, deadline))
        samples = _SAMPLES[effort]
        asker = ModelProposer(
            model, assignment, examples, seed=seed, samples=samples, deadline=deadline
        )
        proposers += [asker, MixingProposer(asker.answers)]
    return proposers
