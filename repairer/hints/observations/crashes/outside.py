"""A module, a member of one, or a file that the program asks for and that is not there."""

import ast
import re
import sys

from repairer.analysis.spelling import close_names
from repairer.hints.observations.base import Observation
from repairer.hints.observations.crashes.site import SPELLING, Crash

# Only these are imported here to see what they hold: a program may name any module.
FAMILIAR_MODULES = ("math", "random", "collections", "itertools", "functools", "dataclasses")


def import_error(crash: Crash) -> Observation | None:
    node = crash.step.node
    if not isinstance(node, ast.Import | ast.ImportFrom):
        return None
    prediction = "Where do you expect Python to find each thing that you import?"
    question = "What is its name, and where does it live?"
    if found := re.match(r"No module named '([\w.]+)'", crash.message):
        facts, close = f"There is no module `{found[1]}`.", close_names(found[1], _modules())
        idea = (
            "A module is one of Python's own, an installed package, or a file of yours, named by"
            " its path from the folder where the tests run."
        )
    elif found := re.match(r"cannot import name '(\w+)' from [a-z ]*'([\w.]+)'", crash.message):
        facts = f"There is no `{found[1]}` in `{found[2]}` at this moment."
        members = dir(__import__(found[2])) if found[2] in FAMILIAR_MODULES else []
        close, idea = close_names(found[1], members), "Only what a module defines can be imported."
        if "circular" in crash.message:
            facts += " It is still being loaded, and has itself led to this import."
            idea = "Two modules cannot each wait for the other. One has to do without."
    else:
        return None
    if close:
        facts += f" The nearest name is `{close[0]}`."
        question, idea = SPELLING
    return crash.observed(prediction, facts, question, idea, mistake="wrong_import")


def _modules() -> list[str]:
    return [name for name in sys.stdlib_module_names if name[0] != "_"]


def missing_file(crash: Crash) -> Observation | None:
    node = crash.node
    if not (isinstance(node, ast.Call) and node.args):
        return None
    state = crash.run.state(crash.step, node.args[:2])
    path = crash.message.partition(": ")[2]
    return crash.observed(
        "Which files and folders do you expect to exist at that moment?",
        f"{state}{state and '. '}Python finds no file or folder for {path or 'this path'}.",
        "Who was to make it, and when?",
        "A file has to exist before it is read, and its folder before it is written. A path is"
        " counted from the folder where the tests run.",
        mistake="wrong_path",
        blames=(node.args[0],) if state else (),
    )
