"""How many programs that do not compile are brought to parse, with no tests, model or donor.

Usage: python bench/parsing.py CORPUS_PATH
"""

import argparse
import statistics
import time
from pathlib import Path

from repairer.proposers.syntax import Reading, explained_readings
from repairer.source.distance import token_distance
from repairer.source.parsing import syntax_error
from repairer.source.tokens import tokenize


def keeps_every_line(source: str, reading: Reading) -> bool:
    """A line that is commented out counts as dropped."""

    def lines(text: str) -> int:
        return sum(token.kind == "newline" for token in tokenize(text))

    drops = any(fix.rule.startswith("drop_") for fix in reading.fixes)
    return not drops and lines(reading.source) >= lines(source)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path, help="a folder that holds **/wrong/*.py")
    corpus = parser.parse_args().corpus
    paths = sorted(corpus.glob("**/wrong/*.py"))
    sources = [path.read_text(encoding="utf-8-sig", errors="replace") for path in paths]
    broken = [source for source in sources if syntax_error(source)]
    if not broken:
        parser.error(f"{corpus} has no wrong/*.py that fails to compile")

    milliseconds, distances, counts, whole = [], [], [], 0
    for source in broken:
        start = time.process_time()
        found = list(explained_readings(source))
        milliseconds.append(1000 * (time.process_time() - start))
        if found and syntax_error(found[0].source) is None:
            distances.append(token_distance(source, found[0].source))
            counts.append(len(found))
            whole += keeps_every_line(source, found[0])

    print(f"do not compile        {len(broken)} of {len(sources)}")
    print(f"brought to parse      {len(distances) / len(broken):.1%}")
    print(f"with no line dropped  {whole / len(broken):.1%}")
    print(f"mean TED, first       {statistics.fmean(distances or [0]):.2f}")
    print(f"mean readings         {statistics.fmean(counts or [0]):.1f}")
    print(f"CPU ms, all readings  median {statistics.median(milliseconds):.1f}", end=", ")
    print(f"worst {max(milliseconds):.0f}")


if __name__ == "__main__":
    main()
