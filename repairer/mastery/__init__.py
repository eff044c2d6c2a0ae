"""What each student knows, estimated over a term from what their programs get right and wrong."""

from repairer.mastery.evidence import observe
from repairer.mastery.tracing import Parameters, fit, trace

__all__ = ["Parameters", "fit", "observe", "trace"]
