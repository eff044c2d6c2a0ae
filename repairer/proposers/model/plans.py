"""How much to ask of a model. A server can afford the whole pool; a CPU cannot."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from repairer.core.protocols import Model
from repairer.proposers.model.prompts import SEMANTIC_POOL, SYNTAX_POOL, Recipe


class Ask(NamedTuple):
    recipe: Recipe
    samples: int


@dataclass(frozen=True)
class Plan:
    syntax: tuple[Ask, ...]
    semantic: tuple[Ask, ...]
    temperature: float
    chunks_small_programs: bool  # whether the syntax phase is worth a prompt of its own for them
    focuses: bool  # the suspects are asked about first, even where the whole program would fit
    tests: int  # failing ones to show
    suspects: int  # prompts' worth of chunks to try in a large program
    excerpt_tokens: int
    statement_characters: int
    shot_tokens: float
    spare_tokens: int  # an answer may be this much longer than the code that it was shown
    repairing_rounds: int  # after these, the model is also asked for a solution of its own
    tokens: float  # for one submission, or until more tests pass; a count, so that a run repeats


def plan_for(model: Model, scale: int, alone: bool) -> Plan:
    """`scale` is 1, 2 or 4 for quick, normal and thorough. A server `alone` follows PyDex."""
    best, *others = SEMANTIC_POOL
    rounds = min(scale + 1, 3)
    if model.embedded:
        return Plan(
            syntax=(Ask(SYNTAX_POOL[0], 2),),
            semantic=(Ask(best, 3),),
            temperature=0.4,  # few samples must each be likely, and duplicates are redrawn
            chunks_small_programs=False,
            focuses=True,
            tests=2,
            suspects=1,
            excerpt_tokens=250,
            statement_characters=2400,
            shot_tokens=200 * scale,
            spare_tokens=100,
            repairing_rounds=rounds,
            tokens=450 * scale,
        )
    return Plan(
        syntax=tuple(Ask(recipe, scale) for recipe in SYNTAX_POOL),
        semantic=(Ask(best, 2 * scale), *(Ask(recipe, scale) for recipe in others)),
        temperature=0.8,
        chunks_small_programs=True,
        focuses=not alone,
        tests=4,
        suspects=2 * scale + 1,
        excerpt_tokens=700,
        statement_characters=12_000,
        shot_tokens=math.inf,
        spare_tokens=400,
        repairing_rounds=rounds,
        tokens=math.inf,
    )
