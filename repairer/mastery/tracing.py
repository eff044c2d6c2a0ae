"""Bayesian knowledge tracing: a concept is known or not, is learnt by practice, and then stays."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Parameters(NamedTuple):
    prior: float  # that a student knows the concept before the first assignment
    learn: float  # that they learn it after one
    guess: float  # that a program is right in it though they do not know it
    slip: float  # that it is wrong though they do


# A term gives a dozen observations a student at best, so a fit leans on these. A guess is likely,
# as most programs that use a concept never meet its hard part.
DEFAULTS = Parameters(prior=0.5, learn=0.2, guess=0.35, slip=0.1)

_WEIGHT_OF_DEFAULTS = 10  # observations: a class of thirty outweighs them, and one of three cannot
_HIGHEST = Parameters(0.99, 0.99, 0.6, 0.3)  # so that a right answer always speaks for knowing
_MOST_ROUNDS = 200
_SETTLED = 1e-4


def trace(answers: Sequence[bool], parameters: Parameters) -> list[float]:
    """The probability that the concept was known at each answer, given those up to it."""
    known, beliefs = parameters.prior, []
    for right in answers:
        if_known, if_not = _likelihoods(right, parameters)
        belief = known * if_known / (known * if_known + (1 - known) * if_not)
        beliefs.append(belief)
        known = belief + (1 - belief) * parameters.learn
    return beliefs


def fit(
    students: Iterable[Sequence[bool]],
    start: Parameters = DEFAULTS,
    weight: float = _WEIGHT_OF_DEFAULTS,
) -> Parameters:
    """Expectation maximisation over one concept's answers, drawn towards `start` by `weight`."""
    histories = Counter(tuple(answers) for answers in students if answers)
    parameters = start
    for _ in range(_MOST_ROUNDS):
        events, chances = [weight * value for value in start], [weight] * len(start)
        for answers, students_alike in histories.items():
            for index, (event, chance) in enumerate(_expected_counts(answers, parameters)):
                events[index] += students_alike * event
                chances[index] += students_alike * chance
        rates = (min(e / c, top) for e, c, top in zip(events, chances, _HIGHEST, strict=True))
        parameters, last = Parameters(*rates), parameters
        if max(abs(new - old) for new, old in zip(parameters, last, strict=True)) < _SETTLED:
            break
    return parameters


def _expected_counts(answers: Sequence[bool], parameters: Parameters) -> list[tuple[float, float]]:
    """For each parameter, how often its event happened, and how often it could have."""
    *earlier, known = trace(answers, parameters)
    smoothed = [known]
    for belief in reversed(earlier):  # nothing is forgotten, so what is known now is known later
        known *= belief / (belief + (1 - belief) * parameters.learn)
        smoothed.insert(0, known)
    pairs = list(zip(smoothed, answers, strict=True))
    return [
        (smoothed[0], 1),
        (smoothed[-1] - smoothed[0], sum(1 - known for known in smoothed[:-1])),
        (sum(1 - known for known, right in pairs if right), len(pairs) - sum(smoothed)),
        (sum(known for known, right in pairs if not right), sum(smoothed)),
    ]


def _likelihoods(right: bool, parameters: Parameters) -> tuple[float, float]:
    _, _, guess, slip = parameters
    return (1 - slip, guess) if right else (slip, 1 - guess)
