"""What is wrong with a program, judged from what happened when it ran."""

from repairer.diagnosis.classify import diagnose, diagnose_syntax

__all__ = ["diagnose", "diagnose_syntax"]
