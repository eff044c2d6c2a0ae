"""An instructor's own feedback, written once for a fix and given to all who need that fix."""

from repairer.feedback.fixes import Fix, fixes_of
from repairer.feedback.saved import Chosen, GroupNote, SavedFeedback, StudentNote
from repairer.feedback.toml_file import read_feedback

__all__ = [
    "Chosen",
    "Fix",
    "GroupNote",
    "SavedFeedback",
    "StudentNote",
    "fixes_of",
    "read_feedback",
]
