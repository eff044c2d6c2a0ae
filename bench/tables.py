"""Prints the tables of docs/benchmarks.md, by running the corpus's own scorer on `repair`.

    python bench/tables.py CORPUS tracks|proposers|model|pydex [--mate DIR] [--out DIR]

CORPUS holds `pydex/`, `nus/`, `condefects/` and, unless --mate names another folder, `mate/`. The
scorer re-runs every repair itself. Each run's summary and rows are kept in --out and not run again,
so delete them to measure afresh.
"""

import argparse
import json
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any, NamedTuple

MODEL = ("--model", "HuggingFaceTB/SmolLM3-3B")
SMALLER_MODEL = ("--model", "HuggingFaceTB/SmolLM2-1.7B-Instruct")
MODEL_ONLY = ("--proposers", "model", *MODEL)
SEARCHERS = ("syntax", "mutation", "transplant")
COLUMNS = {
    "programs": "Programs",
    "repaired_pct": "Repaired %",
    "helped_pct": "Helped %",
    "mean_ted": "Mean TED",
    "tight_pct": "Tight %",
    "like_student_pct": "Like %",
    "same_as_student_pct": "Same %",
    "sure_pct": "Sure %",
    "sure_like_student_pct": "Like, of sure %",
    "ted_vs_brafar": "TED over Brafar's",
    "holds_pct": "Hold %",
    "buried_pct": "Buried %",
    "false_claims": "False claims",
    "crashes": "Crashes",
    "median_s": "Median s",
    "p95_s": "95th pct. s",
}


class Run(NamedTuple):
    corpus: str
    track: str
    every: int
    variant: str = ""
    options: tuple[str, ...] = ()
    ablation: str = ""

    @property
    def name(self) -> str:
        return "-".join(f"{self.corpus} {self.track} {self.every} {self.variant}".split())


def without(proposer: str) -> tuple[str, ...]:
    return ("--proposers", ",".join(name for name in SEARCHERS if name != proposer))


TABLES = {
    "tracks": [
        Run(corpus, track, 1 if (corpus, track) == ("pydex", "class") else every)
        for corpus, every in (("mate", 1), ("condefects", 1), ("pydex", 2), ("nus", 10))
        for track in ("class", "reference", "alone")
        if (corpus, track) != ("condefects", "class")  # a task has too few peers to be a class
    ],
    "proposers": [
        Run(corpus, "class", every, f"no {name}" if name else "all", without(name))
        for corpus, every in (("pydex", 8), ("nus", 55))
        for name in ("", *SEARCHERS)
        if (corpus, name) != ("nus", "syntax")  # its programs all parse
    ],
    "model": [
        Run(corpus, "alone", every, variant, options)
        for corpus, every in (("mate", 4), ("pydex", 8), ("nus", 55))
        for variant, options in (("search", ()), ("search and model", MODEL))
    ]
    + [Run("nus", "alone", 55, "search and smaller model", SMALLER_MODEL)],
    "pydex": [
        Run("pydex", "class", 32, ablation.replace("-", " "), MODEL_ONLY, ablation)
        for ablation in ("as-shipped", "no-few-shots", "no-iteration", "always-chunk")
    ],
}


def score(run: Run, arguments: argparse.Namespace) -> dict[str, Any]:
    summary = arguments.out / f"{run.name}.json"
    if not summary.exists():
        command = [sys.executable, "-m", "repairer"]
        if run.ablation:
            command = [sys.executable, str(Path(__file__).resolve().with_name("ablated.py"))]
            command.append(run.ablation)
        scorer = arguments.scorer or arguments.corpus.parent / "scoring" / "score.py"
        folder = (run.corpus == "mate" and arguments.mate) or arguments.corpus / run.corpus
        jobs = 1 if "--model" in run.options else arguments.jobs
        printed = subprocess.run(
            [
                *(sys.executable, scorer, folder, "--track", run.track),
                *("--every", str(run.every), "--jobs", str(jobs), "--timeout", "900"),
                *("--rows", summary.with_suffix(".rows"), "--command", shlex.join(command)),
                *("--", *run.options),
            ],
            check=True,
            stdout=subprocess.PIPE,
            text=True,
        ).stdout
        summary.write_text(printed.splitlines()[-1])
    found: dict[str, Any] = json.loads(summary.read_text())
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=lambda path: Path(path).resolve())
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("--mate", type=Path, help="default: CORPUS/mate")
    parser.add_argument("--out", type=Path, default=Path("build/bench"))
    parser.add_argument("--only", default="", help="just the runs with this in their name")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--scorer", type=Path, help="default: CORPUS/../scoring/score.py")
    arguments = parser.parse_args()
    arguments.out.mkdir(parents=True, exist_ok=True)
    print("| Run |", " | ".join(COLUMNS.values()), "|")
    print("|---" * (len(COLUMNS) + 1) + "|")
    for run in TABLES[arguments.table]:
        if arguments.only in run.name:
            summary = score(run, arguments)
            label = ", ".join(filter(None, (f"`{run.corpus}`", run.track, run.variant)))
            cells = ("" if summary.get(key) is None else f"{summary[key]:g}" for key in COLUMNS)
            print("|", label, "|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
