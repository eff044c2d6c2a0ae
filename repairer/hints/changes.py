"""Level 3: the kind of change that is needed, and never the change itself.

`{it}` is the student's own code that the mistake is about, and `{line}` is where that is.
"""

from repairer.core.record import Label

BY_MISTAKE = {
    "missing_colon": "{line} opens a block, and lacks the punctuation that must end such a line.",
    "unbalanced_brackets": "The brackets on {line} do not pair up. Match each with its partner.",
    "unclosed_string": "A string on {line} needs the same kind of quote at both of its ends.",
    "missing_quotes": "Something on {line} is meant as text, and must be marked as a string.",
    "missing_separator": "Two values on {line} need something between them, to part or join them.",
    "extra_punctuation": "{line} has a {it} where none belongs.",
    "assignment_for_comparison": "{line} mixes up the sign that stores with the one that compares.",
    "malformed_operator": ("An operator on {line} is not one that Python accepts at that place."),
    "misspelt_keyword": "{line} needs one of Python's keywords, spelt exactly and in lower case.",
    "malformed_branch": (
        "The branch on {line} has the wrong form. `elif` needs a condition, `else` takes none,"
        " and both must come straight after the block of an `if`."
    ),
    "call_without_brackets": "A function on {line} is used without the punctuation of a call.",
    "invalid_target": "On {line}, only a variable or an item may stand on the left of the `=`.",
    "invalid_name": "A name on {line} is not a legal one. Check how it starts, and for gaps in it.",
    "pasted_character": "{line} holds a character that is not Python. Type the line again by hand.",
    "stray_text": "{it} does not belong in the code there. Take out what is not meant for Python.",
    "bad_indentation": (
        "Change the indentation at {line}. The lines of one block start in the same column,"
        " further in than the line that opens it, and `else` lines up with its `if`."
    ),
    "mixed_tabs": "Indent {line} and the lines around it in one way only: with spaces.",
    "empty_block": "The block that opens at {line} has nothing in it. Give it a body, or drop it.",
    "wrong_block": "The code at {line} is in the wrong block. Think about how far it is indented.",
    "wrong_order": "The code at {line} is right, but runs at the wrong moment. It needs to move.",
    "needless_code": "The code at {line} gets in the way. Work out what would happen without it.",
    "misspelt_name": "{it} is not spelt like the name that you mean. Capitals count too.",
    "undefined_name": (
        "Nothing gives {it} a value. Use something that exists by the time {line} runs."
    ),
    "wrong_variable": "{line} uses {it} in a place where another variable is meant.",
    "missing_initialisation": "{it} needs to be given a value before the first time it is used.",
    "wrong_initial_value": "{it} starts from the wrong value on {line}.",
    "missing_global": (
        "Assigning inside a function makes a new variable. Say that you mean the outer."
    ),
    "result_discarded": "{it} works out a result, and nothing keeps it. It needs to be stored.",
    "missing_import": "You use something from a module that the program has not yet brought in.",
    "input_not_converted": (
        "{it} gives text, which has to become a number before you calculate with it."
    ),
    "missing_conversion": "{it} is not of the type that is needed there, and has to be converted.",
    "wrong_conversion": "{it} gives a type that does not suit the values or what you do with them.",
    "wrong_container": "{it} is the wrong kind of collection for what is done with it.",
    "input_prompt": (
        "The prompt on {line} counts as output, so it must be just what the task shows."
    ),
    "input_reading": (
        "Change how the input is read, to match the lines and values that are typed in."
    ),
    "output_text": (
        "The text that {line} prints must match the task's: words, capitals, punctuation."
    ),
    "output_spacing": "The spaces or line breaks that {line} prints need to change.",
    "number_format": "A number at {line} has to be rounded or formatted in the way the task shows.",
    "wrong_value_printed": "{line} does not print the value that the task asks for.",
    "missing_output": "Something more has to be printed near {line}, if only a line break.",
    "extra_output": "{line} prints something that the task does not ask for.",
    "wrong_operator": "{it} uses the wrong arithmetic operator.",
    "integer_division": "Python has two kinds of division, and {it} uses the wrong one.",
    "precedence": "The operations in {it} happen in the wrong order. Think about how they group.",
    "wrong_constant": "{it} is not the number that {line} needs. Check it against the task.",
    "wrong_comparison": "{it} compares the right things, with the wrong comparison operator.",
    "and_for_or": "The parts of {it} are joined in the wrong way.",
    "inverted_condition": "{it} holds in just the cases where it should not.",
    "incomplete_condition": "{it} is not the whole story. The condition needs one more part.",
    "wrong_condition": "The condition on {line} does not test the right thing. Start with {it}.",
    "wrong_branching": "{line} needs another kind of branch. Recall how the three kinds differ.",
    "missing_case": "One kind of input needs a check of its own near {line}.",
    "off_by_one": "{it} is out by one. Try the first and last values by hand to see which way.",
    "boundary_comparison": (
        "{it} goes the wrong way when the values are equal. Rethink the operator."
    ),
    "missing_empty_case": "The program goes wrong when {it} is empty. Make it deal with that case.",
    "wrong_empty_test": "{it} does not catch every empty value. Test in a way that suits any type.",
    "wrong_range": (
        "The loop on {line} needs to go over other values. Check its start, end and step."
    ),
    "return_inside_loop": (
        "At {line}, a `return` ends the function in the middle of the loop. That answer is"
        " certain only once the loop has finished."
    ),
    "wrong_loop_exit": "The jump on {line} does not take the program where it needs to go next.",
    "missing_break": "After {line} the loop has done its work, and should not go round again.",
    "missing_update": "{it} has to change as the loop runs, and a step that does so is missing.",
    "reset_in_loop": "{line} overwrites {it} on every pass, so what it had built up is lost.",
    "missing_loop": "The work at {line} is done once, and has to be repeated.",
    "changed_while_looping": (
        "The loop changes {it} as it goes, and so skips items. Keep the two apart."
    ),
    "print_for_return": "{line} shows the result. The function has to hand it back to its caller.",
    "return_for_print": "{line} hands the result back, but the task wants it shown on the screen.",
    "missing_return": (
        "The function can come to its end, beyond {line}, without giving a value back. Find the"
        " way through it that meets no `return`."
    ),
    "wrong_return_value": "{line} gives back the wrong value in some of the cases that reach it.",
    "not_called": "{it} is only named on {line}. It has to be called.",
    "wrong_function": "{it} does not do what {line} needs. Another function or method does.",
    "wrong_arguments": "{it} is not given the right arguments. Check how many, and their order.",
    "wrong_signature": "The name and parameters on {line} must fit the way the function is called.",
    "unwritten_function": (
        "{it} has still to be written. Put its steps in words first, then in code."
    ),
    "missing_base_case": "The function needs a case that it answers without calling itself.",
    "wrong_index": (
        "{it} is not the item or the part that you need. Think again about the indexing."
    ),
    "wrong_brackets": "Some brackets on {line} are of the wrong kind, or in the wrong place.",
    "wrong_sort_order": "Near {line}, the items need to be put in another order.",
    "in_place_result": "{it} changes its object and gives back None, which {line} then stores.",
}

NONE_USED = "A value that {line} works with is `None`. Find where it comes from."

# Where the mistake has no name, what the patch does at least has a shape.
BY_SHAPE = {
    "changed": "{it} is the part that has to change. Say in words what is needed there.",
    "unreadable": "Python cannot read {line} as it stands. What has to change is at {it}.",
    "added": "A step is missing after {line}. Put in words what has to happen there.",
    "removed": "The code from {line} on does more than it should. Work out which steps you need.",
    "replaced": "The step at {line} has to be done in another way. Put its job in words first.",
}

# Where there is no patch either, the way to find the mistake.
BY_LABEL: dict[Label, str] = {
    "logic": (
        "Either {line} is wrong, or the program gets there when it should not, or with the wrong"
        " values. Print your variables on the way, and find the first that surprises you."
    ),
    "syntax": "{line}, or the line before it, has to be written in a form that Python can read.",
    "name": "Each name has to get a value, under exactly that spelling, before it is used.",
    "type": "A value is not of the type that its use needs. Print the `type` of each to find it.",
    "indentation": BY_MISTAKE["bad_indentation"],
    "tab": BY_MISTAKE["mixed_tabs"],
    "unbound_local": "A variable has to get a value on every path that leads to its use.",
    "key": "Make sure that a key is there before you look it up.",
    "index": "Keep the position within the items that exist, even when there are few or none.",
    "eof": "Ask for input just as many times as the task gives a line.",
    "recursion": "The function needs a case that stops it, and each call must move towards that.",
    "value": "Check what the value really is at that point, and whether it can be used that way.",
    "other": "Find the values that make that step fail, and keep them from reaching it.",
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
