"""Naming the mistake behind a piece of a patch, from what the piece changes."""

from repairer.diagnosis.mistakes.statements import name_hunk
from repairer.diagnosis.mistakes.table import CONCEPTS, MEANINGS, UNKNOWN, Naming
from repairer.diagnosis.mistakes.unreadable import name_obstacle

__all__ = ["CONCEPTS", "MEANINGS", "UNKNOWN", "Naming", "name_hunk", "name_obstacle"]
