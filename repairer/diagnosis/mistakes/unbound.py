"""Mistakes that a NameError shows by itself, whatever a patch does about it."""

import difflib
import re

from repairer.analysis.names import BUILTINS, definitions, variables
from repairer.core.verdict import Failure
from repairer.diagnosis.mistakes.difference import is_known
from repairer.diagnosis.mistakes.table import Naming
from repairer.source.program import Program

_SPELT_ALIKE = 0.75


def name_unbound(failure: Failure, program: Program) -> Naming | None:
    quoted = re.search(r"'(\w+)'", failure.message)
    uses = len(re.findall(rf"\b{quoted[1]}\b", program.source)) if quoted else 0
    if "NameError" not in failure.classes or quoted is None or not uses:
        return None
    name = quoted[1]
    if (uses == 1 or not is_known(program, name)) and resembles(name, program):
        return Naming("misspelt_name", name)
    return Naming("missing_initialisation" if is_known(program, name) else "undefined_name", name)


def resembles(name: str, program: Program) -> bool:
    others = {*variables(program.nodes), *definitions(program.nodes), *BUILTINS} - {name}
    lowered = [other.lower() for other in others]
    return bool(difflib.get_close_matches(name.lower(), lowered, 1, _SPELT_ALIKE))
