"""Generated inputs, and the answers that a right program gives on them."""

from repairer.oracle.cases import generate_cases
from repairer.oracle.inputs import generate_inputs

__all__ = ["generate_cases", "generate_inputs"]
