"""One HTML file that needs no network: its style, its script and the batch as JSON.

Users' text reaches the page only as JSON, which the script puts into text nodes. The page's own
policy lets nothing else run or load.
"""

import base64
import hashlib
import json
from collections.abc import Sequence
from importlib import resources
from string import Template

from repairer.report.anonymity import redactor, renumbered
from repairer.report.page_data import PageData
from repairer.report.stored_batch import StoredBatch

# Joined in this order into one script, so each may use what those before it define.
_SCRIPTS = (
    "dom", "batch", "address", "code", "search", "notes", "note_form", "details",
    "outcomes", "cards", "gaps", "term", "table", "main",
)  # fmt: skip


def render_page(batch: StoredBatch, *, anonymous: bool = False) -> bytes:
    data = PageData(renumbered(batch), redactor(batch.rows)) if anonymous else PageData(batch)
    return assemble("page.html", _SCRIPTS, data.to_json())


def assemble(template: str, scripts: Sequence[str], data: object) -> bytes:
    style = _asset("page.css")
    script = "\n".join(['"use strict";', *(_asset(f"{name}.js") for name in scripts)])
    page = Template(_asset(template)).substitute(
        style=style,
        script=script,
        style_hash=_hash(style),
        script_hash=_hash(script),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )
    return page.encode()


def _asset(name: str) -> str:
    return (resources.files("repairer.report") / "assets" / name).read_text("utf-8")


def _hash(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
