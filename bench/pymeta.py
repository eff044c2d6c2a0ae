"""PyMETA's experiment: a model's label from reading a program, against the label from running it.

    python bench/pymeta.py CORPUS_PATH --model NAME [--base-url URL] [--programs 40]

The programs are students' own, short ones, taken from each label in turn.
"""

import argparse
import json
import random
import statistics
from collections import Counter
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple, get_args

from faults import observed, open_engine

from repairer.core.protocols import Model, Prompt
from repairer.core.record import Label
from repairer.source.hunks import code_rows

LABELS = get_args(Label)
LONGEST_PROGRAM, LONGEST_STATEMENT = 350, 500  # characters
RUN_PER_FOLDER = 60
SCHEMA = {"type": "object", "properties": {"label": {"enum": list(LABELS)}}, "required": ["label"]}
QUESTION = (
    "Classify the first error that a judge would report for a student's Python program. "
    'Answer {"label": ...} with one of: none (correct), logic (runs, wrong answer), syntax, '
    "indentation, tab, or the exception raised: name, type, unbound_local, key, index, eof, "
    "recursion, value, other."
)


class Sample(NamedTuple):
    statement: str
    code: str
    label: str


def samples(corpus: Path, size: int, rng: random.Random) -> list[Sample]:
    by_label: dict[str, list[Sample]] = {}
    for assignment in sorted(path.parent for path in corpus.glob("**/wrong")):
        statement = (assignment / "statement.txt").read_text().strip()[:LONGEST_STATEMENT]
        with open_engine(assignment) as engine:
            for folder in ("wrong", "correct"):
                texts = (path.read_text() for path in sorted((assignment / folder).glob("*.py")))
                # Comments go, since in some programs the judge has written its verdict there.
                codes = ("\n".join(r.indent + r.code for r in code_rows(text)) for text in texts)
                short = [code for code in dict.fromkeys(codes) if 0 < len(code) <= LONGEST_PROGRAM]
                for code in rng.sample(short, min(len(short), RUN_PER_FOLDER)):
                    label = observed(engine, code)
                    by_label.setdefault(label, []).append(Sample(statement, code, label))
    piles = (rng.sample(pile, len(pile)) for _, pile in sorted(by_label.items()))
    chosen = [one for turn in zip_longest(*piles) for one in turn if one][:size]
    return sorted(chosen)  # by statement, so that the model reuses what it has read


def guess(model: Model, sample: Sample) -> str:
    task = f"Task: {sample.statement}\n\n```python\n{sample.code}\n```"
    prompt = Prompt((("system", QUESTION), ("user", task)), 24, temperature=0.0, schema=SCHEMA)
    try:
        return json.loads(next(model.complete([prompt]), ""))["label"]
    except (ValueError, KeyError, TypeError):
        return "unreadable"


def report(pairs: list[tuple[str, str]]) -> None:
    truths, guesses = (Counter(side) for side in zip(*pairs, strict=True))
    right = Counter(truth for truth, guessed in pairs if truth == guessed)
    f1 = statistics.fmean(2 * right[label] / (truths[label] + guesses[label]) for label in truths)
    others = len(pairs) - truths["logic"]
    print(f"by running: {dict(truths)}\nby the model: {dict(guesses)}")
    print(
        f"accuracy: {right.total()} of {len(pairs)}; macro-F1 over {len(truths)} labels: {f1:.2f}"
    )
    print(f"says logic wrongly: {guesses['logic'] - right['logic']} of {others} that are not")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--model")
    parser.add_argument("--base-url")
    parser.add_argument("--programs", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    if not (args.model or args.base_url):
        parser.error("give --model or --base-url")
    chosen = samples(args.corpus, args.programs, random.Random(args.seed))
    assignment = next(args.corpus.glob("**/wrong")).parent
    model = open_engine(assignment, model=args.model, base_url=args.base_url).model
    report([(sample.label, guess(model, sample)) for sample in chosen])


if __name__ == "__main__":
    main()
