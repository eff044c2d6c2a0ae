"""PyMETA's experiment: a model's label from reading a program, against the label from running it.

    python bench/pymeta.py CORPUS_PATH... [--model NAME...] [--base-url URL] [--tune NAME]

The programs are students' own, short ones, taken from each label in turn. Every third assignment
is left out of the tuning, and all models are judged on those. --model names the prompted ones.
--tune fine-tunes one on chats like those of `repair export --as training`.
"""

import argparse
import json
import random
import statistics
import tempfile
from collections import Counter
from collections.abc import Callable
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple, get_args

from faults import observed, open_engine
from fine_tune import fine_tune

from repairer.core.protocols import Model, Prompt
from repairer.core.record import Label
from repairer.report.training import LABEL
from repairer.source.alignment import code_rows

LABELS = get_args(Label)
LONGEST_PROGRAM, LONGEST_STATEMENT = 350, 200  # characters
RUN_PER_FOLDER = 120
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

    @property
    def task(self) -> str:
        return f"Task: {self.statement}\n\n```python\n{self.code}\n```"


def samples(assignments: list[Path], size: int, rng: random.Random) -> list[Sample]:
    by_label: dict[str, list[Sample]] = {}
    for assignment in assignments:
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


def prompted(model: Model, sample: Sample) -> str:
    messages = (("system", QUESTION), ("user", sample.task))
    prompt = Prompt(messages, 24, temperature=0.0, schema=SCHEMA)
    try:
        return json.loads(next(model.complete([prompt]), ""))["label"]
    except (ValueError, KeyError, TypeError):
        return "unreadable"


def tuned(model: Model, sample: Sample) -> str:
    prompt = Prompt((("system", LABEL), ("user", sample.task)), 8, temperature=0.0)
    return next(model.complete([prompt]), "unreadable").strip()


def row(title: str, judged: list[Sample], guess: Callable[[Sample], str]) -> str:
    pairs = [(sample.label, guess(sample)) for sample in judged]
    truths, guesses = (Counter(side) for side in zip(*pairs, strict=True))
    right = Counter(truth for truth, guessed in pairs if truth == guessed)
    f1 = statistics.fmean(2 * right[label] / (truths[label] + guesses[label]) for label in truths)
    bias = f"{guesses['logic'] - right['logic']} of {len(pairs) - truths['logic']}"
    return f"| {title} | {right.total()} of {len(pairs)} | {f1:.2f} | {bias} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("corpora", type=Path, nargs="+")
    parser.add_argument("--model", nargs="+", default=[])
    parser.add_argument("--base-url")
    parser.add_argument("--tune", metavar="NAME")
    parser.add_argument("--programs", type=int, default=40, help="to judge on")
    parser.add_argument("--examples", type=int, default=400, help="to tune on")
    parser.add_argument("--epochs", type=int, default=2)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    found = sorted(path.parent for corpus in args.corpora for path in corpus.glob("**/wrong"))
    left_out, rng = found[::3], random.Random(args.seed)
    judged = samples(left_out, args.programs, rng)
    print(f"Labels by running: {dict(Counter(sample.label for sample in judged))}\n")
    print("| Model | Right | Macro-F1 | Says `logic` wrongly |\n|---|---|---|---|")
    print(row("Always `logic`", judged, lambda _: "logic"))

    def judge(title: str, guess: Callable[[Model, Sample], str], **options: str) -> None:
        with open_engine(found[0], **options) as engine:
            print(row(title, judged, lambda sample: guess(engine.model, sample)), flush=True)

    for name in args.model:
        judge(f"{name}, prompted", prompted, model=name, base_url=args.base_url)
    if args.tune:
        taught = samples([one for one in found if one not in left_out], args.examples, rng)
        chats = [(("system", LABEL), ("user", x.task), ("assistant", x.label)) for x in taught]
        with tempfile.TemporaryDirectory() as folder:
            fine_tune(args.tune, chats, args.epochs, Path(folder), args.seed)
            judge(f"{args.tune}, tuned on {len(chats)}", tuned, model=folder)


if __name__ == "__main__":
    main()
