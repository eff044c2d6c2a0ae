"""Counts token shapes in correct programs, and checks that real fixes come out natural.

    python bench/naturalness.py FIXES.jsonl.gz CORPUS... [--leave-out ASSIGNMENT...] [--write]

A corpus is a folder of assignments, each with `correct/` and `wrong/`. The check leaves each
quarter of the assignments out of the counting in turn, and scores that quarter's own fixes.
"""

import argparse
import gzip
import json
import time
import zlib
from collections import Counter, defaultdict
from pathlib import Path

from repairer.analysis.oddness import FREE_BITS, Oddness, ShapeCounts
from repairer.analysis.token_shapes import Shape, shapes, statements
from repairer.source.distance import token_distance
from repairer.source.project import join_files

FOLDS = 4
MOST_PER_ASSIGNMENT = 40  # or one exercise with a thousand solutions would drown the rest
LARGEST_FIX = 25  # tokens; past that a pair is a rewrite

Programs = dict[str, list[str]]
Fixes = list[tuple[str, str, str]]  # assignment, faulty, fixed


def text_of(path: Path) -> str:
    if path.is_file():
        return path.read_text("utf-8")
    return join_files({str(p.relative_to(path)): text_of(p) for p in path.rglob("*.py")})


def load(fixes_file: Path, corpora: list[Path]) -> tuple[Programs, Fixes]:
    correct: Programs = defaultdict(list)
    with gzip.open(fixes_file, "rt", encoding="utf-8") as lines:
        fixes = [(row["task"], row["faulty"], row["fixed"]) for row in map(json.loads, lines)]
    for name, _, fixed in fixes:
        correct[name].append(fixed)
    for folder in sorted(f.parent for corpus in corpora for f in corpus.glob("*/correct")):
        for path in sorted((folder / "correct").iterdir()):
            correct[folder.name].append(text_of(path))
            if (wrong := folder / "wrong" / path.name).exists():
                fixes.append((folder.name, text_of(wrong), text_of(path)))
    return correct, [fix for fix in fixes if token_distance(*fix[1:]) <= LARGEST_FIX]


def count(programs: list[str]) -> Counter[Shape]:
    found: Counter[Shape] = Counter()
    for program in programs[:MOST_PER_ASSIGNMENT]:
        for statement in set(statements(program)):
            found[statement[:1]] += 1
            found.update(shape[at:] for shape in shapes(statement) for at in range(len(shape)))
    return found


def pruned(counts: Counter[Shape]) -> ShapeCounts:
    """Without the shapes that can neither be odd nor make a longer one so."""
    whole, least = ShapeCounts({" ".join(s): n for s, n in counts.items()}), 2**FREE_BITS - 1
    kept = (s for s in counts if len(s) == 1 or max(counts[s], whole.expected(s)) > least)
    return ShapeCounts({" ".join(shape): counts[shape] for shape in sorted(kept)})


def fold_of(name: str) -> int:
    return zlib.crc32(name.encode()) % FOLDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("fixes", type=Path)
    parser.add_argument("corpora", type=Path, nargs="*")
    parser.add_argument("--leave-out", nargs="+", default=[], metavar="ASSIGNMENT")
    parser.add_argument("--write", action="store_true", help="replace the package's table")
    args = parser.parse_args()
    correct, fixes = load(args.fixes, args.corpora)
    folds: list[Counter[Shape]] = [Counter() for _ in range(FOLDS)]
    for name in correct.keys() - set(args.leave_out):
        folds[fold_of(name)].update(count(correct[name]))
    everything = sum(folds, Counter())
    tables = [pruned(everything - fold) for fold in folds]
    scores, seconds = [], 0.0
    for name, faulty, fixed in fixes:
        oddness = Oddness(faulty, counts=tables[fold_of(name)])
        started = time.process_time()
        scores.append(oddness.of(fixed))
        seconds += time.process_time() - started
    print(f"{len(scores)} real fixes, {1000 * seconds / len(scores):.2f} ms each")
    for tokens in (0, 4, 10):
        print(f"odder than {tokens} tokens: {sum(s > tokens for s in scores) / len(scores):.1%}")
    if args.write:
        rows = [f"{n} {shape}\n" for shape, n in pruned(everything).counts.items()]
        note = "# Written by bench/naturalness.py: a count, then a run of abstract tokens.\n"
        table = Path(oddness.__file__).with_name("shape_counts.txt")
        table.write_text("".join([note, *rows]), "utf-8")


if __name__ == "__main__":
    main()
