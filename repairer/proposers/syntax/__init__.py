"""Readings of a text that does not compile: the programs that its author may have meant.

Three stages each apply a table of small rules. Whole-file rules undo what touches many lines, such
as pasted prompts. Then each broken statement is repaired alone, so that ten errors cost ten times
as much as one. Last, the statements are fitted into blocks. Python is only ever asked whether a
text compiles and where it stops, never why, since its messages change with each version.
"""

from repairer.proposers.syntax.proposer import SyntaxProposer, explained_readings, readings
from repairer.proposers.syntax.rule import Fix, Reading

__all__ = ["Fix", "Reading", "SyntaxProposer", "explained_readings", "readings"]
