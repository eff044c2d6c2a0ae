"""Level 3: the kind of change that is needed, and never the change itself.

`{it}` is the student's own code that the mistake is about, and `{line}` is where that is.
"""

from repairer.core.record import Label
from repairer.mistakes import KINDS

# Where the mistake has no name, what the patch does at least has a shape.
BY_SHAPE = {
    "changed": "{it} does not do what is needed there. Say in words what it should do.",
    "unreadable": "Python cannot read {line} as it stands. What has to change is at {it}.",
    "added": "A step is missing after {line}. When you do the task by hand, what do you do at that"
    " point?",
    "removed": "The code from {line} on does more than it should. Work out which steps you need.",
    "replaced": "The step at {line} has to be done in another way. Put its job in words first.",
}

# Where there is no patch either, the way to find the mistake.
PRINT_VALUES = "Print your variables on the way, and find the first that surprises you."
OWN_INPUTS = (
    "Make up inputs of your own: the smallest that is allowed, equal values, and values right on"
    " a limit. Work each out by hand, and then run it."
)
BY_LABEL: dict[Label, str] = {
    "logic": (
        "Either {line} is wrong, or the program gets there when it should not, or with the wrong"
        f" values. {PRINT_VALUES}"
    ),
    "syntax": "{line}, or the line before it, has to be written in a form that Python can read.",
    "name": "Each name has to get a value, under exactly that spelling, before it is used.",
    "type": "A value is not of the type that its use needs. Print the `type` of each to find it.",
    "indentation": KINDS["bad_indentation"].change,
    "tab": KINDS["mixed_tabs"].change,
    "unbound_local": "Which line gives the variable its value, and does that line run first?",
    "key": "A key has no value until one is stored. What should happen when it is not there yet?",
    "index": "Which positions exist, even with few items or none, and which do you ask for?",
    "eof": "Each `input()` uses up a line. Which of your calls finds none left?",
    "recursion": "For which input should the calls stop, and does each call move towards it?",
    "value": "Check what the value really is at that point, and whether it can be used that way.",
    "other": "Which values make that step fail, and what should happen for those?",
}

# Where a line cannot be read and its mistake has no name, the rule for a line that starts so.
_AFTER_TRY = "can only come straight after the block of a `try`, and in line with it."
BY_FIRST_WORD = {
    "for": "A `for` line holds a name, `in`, what to go over, and a colon. The steps go below it.",
    "while": "A `while` line holds one condition and a colon. The steps go below it.",
    "if": "An `if` line holds one condition and a colon. The steps go below it.",
    "def": "A `def` line holds a name, plain names for the parameters in brackets, and a colon.",
    "try": "A `try` needs a block, and then an `except`.",
    "except": f"An `except` {_AFTER_TRY}",
    "finally": f"A `finally` {_AFTER_TRY}",
}
ONE_ASSIGNMENT = "Each assignment needs a line of its own."
