"""Knowledge tracing against a running average, on simulated students whose mastery is known.

    python bench/mastery.py [--students 60] [--weeks 10] [--classes 200] [--pybkt]

`two-state` students behave as the model assumes, with parameters drawn anew for each class.
`gradual` students do not: their skill grows at a rate of their own, and weeks differ in difficulty.
Each misses a fifth of the weeks. --pybkt checks our arithmetic against that library's instead.
pyBKT 1.4.3 imports only with an older scikit-learn, so give it an environment of its own:
pip install pyBKT 'scikit-learn<1.6' 'numpy<2' 'pandas<2.3'
"""

import argparse
import importlib.util
import math
import random
import statistics
from collections.abc import Callable, Iterator
from itertools import accumulate
from pathlib import Path

# By its path, so that pyBKT's environment needs none of our dependencies.
_PATH = Path(__file__).parent.parent / "repairer/mastery/tracing.py"
_SPEC = importlib.util.spec_from_file_location("tracing", _PATH)
_SPEC.loader.exec_module(tracing := importlib.util.module_from_spec(_SPEC))

ATTENDANCE = 0.8

History = list[tuple[bool, bool]]  # each week: whether they had mastered it, and were right


def two_state(rng: random.Random, students: int, weeks: int) -> Iterator[History]:
    prior, learn = rng.uniform(0.1, 0.7), rng.uniform(0.05, 0.35)
    guess, slip = rng.uniform(0.1, 0.5), rng.uniform(0.03, 0.25)
    for _ in range(students):
        known, history = rng.random() < prior, []
        for _ in range(weeks):
            history.append((known, rng.random() < (1 - slip if known else guess)))
            known = known or rng.random() < learn
        yield history


def gradual(rng: random.Random, students: int, weeks: int) -> Iterator[History]:
    """Mastery is being right two times in three on a week of ordinary difficulty."""
    difficulties = [rng.gauss(0, 0.5) for _ in range(weeks)]
    for _ in range(students):
        start, rate = rng.gauss(-0.5, 1.2), rng.uniform(0, 0.5)
        skills = [start + rate * week for week in range(weeks)]
        yield [
            (skill > math.log(2), rng.random() < 1 / (1 + math.exp(difficulty - skill)))
            for skill, difficulty in zip(skills, difficulties, strict=True)
        ]


def running_average(answers: list[bool]) -> list[float]:
    return [right / seen for seen, right in enumerate(accumulate(answers), 1)]


def measure(kind: Callable[..., Iterator[History]], args: argparse.Namespace) -> None:
    rng = random.Random(0)
    pairs: dict[str, list[tuple[float, bool]]] = {"knowledge tracing": [], "running average": []}
    for _ in range(args.classes):
        everyone = kind(rng, args.students, args.weeks)
        histories = [[week for week in all if rng.random() < ATTENDANCE] for all in everyone]
        parameters = tracing.fit([right for _, right in history] for history in histories)
        for history in histories:
            truth, answers = [known for known, _ in history], [right for _, right in history]
            pairs["knowledge tracing"] += zip(
                tracing.trace(answers, parameters), truth, strict=True
            )
            pairs["running average"] += zip(running_average(answers), truth, strict=True)
    for name, found in pairs.items():
        brier = statistics.fmean((estimate - known) ** 2 for estimate, known in found)
        # Each is given its best threshold, so that the average is not judged by ours.
        cuts = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8)
        right = max(statistics.fmean((e >= cut) == known for e, known in found) for cut in cuts)
        print(f"| {kind.__name__.replace('_', '-')} | {name} | {brier:.3f} | {right:.1%} |")


def check_against_pybkt(args: argparse.Namespace) -> None:
    import pandas
    from pyBKT.models import Model

    histories = two_state(random.Random(1), args.students, args.weeks)
    answers = [[right for _, right in history] for history in histories]
    lines = [(n, "a", int(right)) for n, student in enumerate(answers) for right in student]
    frame = pandas.DataFrame(lines, columns=["user_id", "skill_name", "correct"])
    model = Model(seed=0, num_fits=5, parallel=False)
    model.fit(data=frame.assign(order_id=frame.index))
    values = model.params()["value"]["a"]
    names = ("prior", "learns", "guesses", "slips")
    theirs = tracing.Parameters(*(float(values[name].iloc[0]) for name in names))
    states = model.predict(data=frame.assign(order_id=frame.index)).sort_values("order_id")
    ours = []  # pyBKT gives the belief before each answer
    for student in answers:
        after = tracing.trace(student, theirs)[:-1]
        ours += [theirs.prior, *(belief + (1 - belief) * theirs.learn for belief in after)]
    gap = max(abs(a - b) for a, b in zip(ours, states["state_predictions"], strict=True))
    for name, fitted in (
        ("pyBKT", theirs),
        ("ours, with no prior", tracing.fit(answers, weight=0)),
    ):
        print(f"{name}: " + ", ".join(f"{k} {v:.3f}" for k, v in fitted._asdict().items()))
    print(f"With pyBKT's parameters, {len(ours):,} estimates differ from its by at most {gap:.1e}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--students", type=int, default=60)
    parser.add_argument("--weeks", type=int, default=10)
    parser.add_argument("--classes", type=int, default=200)
    parser.add_argument("--pybkt", action="store_true")
    args = parser.parse_args()
    if args.pybkt:
        return check_against_pybkt(args)
    print("| Students | Estimate | Brier score | Classed rightly |\n|---|---|---|---|")
    measure(two_state, args)
    return measure(gradual, args)


if __name__ == "__main__":
    main()
