"""Level 1: a question about the concept. It names no line and no change."""

from repairer.core.record import Label
from repairer.mistakes import KINDS

_NAMES = "Where does each name that you use get its value, and is it spelt exactly the same there?"
_TYPES = "What type of value does each of your variables hold, and what can be done with that type?"
_INDENT = "How does Python know which lines belong to a block, and where the block ends?"
_TRACE = "If you follow the program by hand, where does it first do something you did not intend?"

UNTRIED = "Which kinds of input does the task allow that the visible tests never try?"

# Where no mistake has a name.
BY_LABEL: dict[Label, str] = {
    "logic": _TRACE,
    "syntax": "Read your program a line at a time. Is each line a whole Python statement?",
    "name": _NAMES,
    "type": _TYPES,
    "indentation": _INDENT,
    "tab": KINDS["mixed_tabs"].question,
    "unbound_local": KINDS["missing_initialisation"].question,
    "key": "Which keys does your dictionary hold at the moment when you look one up?",
    "index": "How many items are there, and what is the highest position that you may ask for?",
    "eof": "How many times does your program ask for input, and how many lines is it given?",
    "recursion": "Does every call come closer to a case that needs no further call?",
    "value": "Which values can each function that you call accept, and which does it get?",
    "other": _TRACE,
}
