"""`repair`, with one part of the PyDex method changed. These are experiments, not options.

python bench/ablated.py as-shipped|no-few-shots|no-iteration|always-chunk REPAIR_ARGUMENTS
"""

import sys
from dataclasses import replace
from functools import partial

from repairer.cli import main
from repairer.proposers import model
from repairer.proposers.model import proposer
from repairer.search.budget import EFFORTS


def no_few_shots() -> None:
    model.ModelProposer = partial(model.ModelProposer, few_shots=False)


def no_iteration() -> None:
    for name, effort in EFFORTS.items():
        EFFORTS[name] = replace(effort, model_rounds=1)


def always_chunk() -> None:
    """An embedded model is otherwise shown a short program whole, to save it a prompt."""
    plan_for = proposer.plan_for
    proposer.plan_for = lambda *given: replace(plan_for(*given), chunks_small_programs=True)


ABLATIONS = {
    "as-shipped": lambda: None,
    "no-few-shots": no_few_shots,
    "no-iteration": no_iteration,
    "always-chunk": always_chunk,
}

if __name__ == "__main__":
    ABLATIONS[sys.argv.pop(1)]()
    main()
