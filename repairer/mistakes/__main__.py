"""`python -m repairer.mistakes docs/mistakes.md` brings the page's table up to date."""

import sys
from pathlib import Path

from repairer.mistakes import KINDS

_HEADING = "| Concept | Mistake | Meaning | Fixes |\n"


def with_table(page: str) -> str:
    """The table ends the page."""
    rows = (
        f"| {k.concept} | `{k.name}` | {k.meaning} | {len(k.fixes)} |\n" for k in KINDS.values()
    )
    return page.partition(_HEADING)[0] + _HEADING + "|---|---|---|---|\n" + "".join(rows)


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text(with_table(path.read_text("utf-8")), "utf-8")
