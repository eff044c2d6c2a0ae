"""Level 1: a question about the concept. It names no line and no change."""

from repairer.core.record import Label

_BRANCH = "What may follow `else`, what must follow `elif`, and what has to come before either?"
_NAMES = "Where does each name that you use get its value, and is it spelt exactly the same there?"
_TYPES = "What type of value does each of your variables hold, and what can be done with that type?"
_INDENT = "How does Python know which lines belong to a block, and where the block ends?"
_TRACE = "If you follow the program by hand, where does it first do something you did not intend?"
_CONDITION = "Which way does each of your conditions go on that input, and which way should it?"

BY_MISTAKE = {
    "missing_colon": "How does Python know that a line such as an `if` or a `for` opens a block?",
    "unbalanced_brackets": "Can you find the partner of every bracket that you open or close?",
    "unclosed_string": "How does Python know where a piece of text starts and where it ends?",
    "missing_quotes": "How does Python tell a piece of text from a name or an operator?",
    "missing_separator": (
        "When two values stand side by side, what tells Python what to do with them?"
    ),
    "extra_punctuation": "What is each comma, dot and colon in your program there to do?",
    "assignment_for_comparison": "How does storing a value differ from asking if two are equal?",
    "malformed_operator": (
        "What does each of your operators mean, and is that how Python writes it?"
    ),
    "misspelt_keyword": (
        "Is each of Python's own words there, spelt exactly, with the right capitals?"
    ),
    "malformed_branch": _BRANCH,
    "call_without_brackets": "How do you hand a value to a function, such as `print`?",
    "invalid_target": "In an assignment, which side receives the value, and what may stand there?",
    "invalid_name": "Which characters may a name hold, and which may it begin with?",
    "pasted_character": "Did you type all of this program yourself, or was some of it pasted in?",
    "stray_text": "Python reads everything but comments as code. Is all of yours meant as code?",
    "bad_indentation": _INDENT,
    "mixed_tabs": "Two lines can look lined up and yet differ. What is your indentation made of?",
    "empty_block": "After a line that ends in a colon, what does Python expect to find?",
    "wrong_block": "How often, and in which cases, should each step run? How often does it?",
    "wrong_order": "Which of your steps depend on another having happened first?",
    "needless_code": "Can you say what each of your statements adds to the answer?",
    "misspelt_name": _NAMES,
    "undefined_name": _NAMES,
    "wrong_variable": "Can you say in words what each variable holds? Is each used for just that?",
    "missing_initialisation": "What does each variable hold the very first time that it is used?",
    "wrong_initial_value": "What should each variable hold before the loop has run at all?",
    "missing_global": "When a function assigns to a name, which variable does that change?",
    "result_discarded": "When Python works out a value, where does the result go?",
    "missing_import": "Which names does Python know from the start, and which live in a module?",
    "input_not_converted": "What type of value does `input()` give you, even if digits are typed?",
    "missing_conversion": _TYPES,
    "wrong_conversion": (
        "What kinds of value can turn up here, and does your chosen type fit them all?"
    ),
    "wrong_container": "How do a list, a tuple and a string differ, and which do you need?",
    "input_prompt": "Apart from `print`, what else in your program writes to the screen?",
    "input_reading": "How many lines are typed in, and how many values are on each?",
    "output_text": "Read your output and the expected one letter by letter. Where do they part?",
    "output_spacing": "What does `print` put between its values, and what does it put after them?",
    "number_format": "How many digits does the task want each number to show?",
    "wrong_value_printed": "Which value does the task ask you to show, and which are you showing?",
    "missing_output": "For each part of the expected output, which statement of yours prints it?",
    "extra_output": "For each thing that your program prints, does the task ask for it?",
    "wrong_operator": "Work the calculation out on paper. Does the program do the same operations?",
    "integer_division": (
        "When you divide, do you want a whole number or a fraction? Which do you get?"
    ),
    "precedence": "In a long expression, which operation does Python do first?",
    "wrong_constant": "Where does each fixed number in your program come from in the task?",
    "wrong_comparison": "Say each comparison aloud in words. Is that what you mean to ask?",
    "and_for_or": "When a condition has two parts, must both hold, or is one enough?",
    "inverted_condition": _CONDITION,
    "incomplete_condition": "Do your conditions cover every situation that the task describes?",
    "wrong_condition": _CONDITION,
    "wrong_branching": "Can more than one of your branches run, or none? How many should?",
    "missing_case": "What different kinds of input are there? Does your program deal with each?",
    "off_by_one": "What are the very first and the very last values that you count or visit?",
    "boundary_comparison": "What should happen when two values that you compare are exactly equal?",
    "missing_empty_case": "What is the smallest input there could be, and what should it give?",
    "wrong_empty_test": "In how many ways can a value be empty? Does Python think them all equal?",
    "wrong_range": "Which values does your loop go through, and which does it need to?",
    "return_inside_loop": "How many items must you look at before you can be sure of the answer?",
    "wrong_loop_exit": "When should your loop stop, and when should it go on to the next item?",
    "missing_break": "Once your loop has done what it came for, what do its remaining passes do?",
    "missing_update": "What must be different after each pass of your loop?",
    "reset_in_loop": "What must your loop remember from one pass to the next?",
    "missing_loop": "Which of your steps have to happen more than once?",
    "changed_while_looping": "What happens to a loop if its list changes while it is running?",
    "print_for_return": "How does showing a value differ from handing it back to the caller?",
    "return_for_print": "How does handing a value back differ from showing it on the screen?",
    "missing_return": "What does a function give back if it ends without being told what to give?",
    "wrong_return_value": "For each way out of your function, what should the caller get back?",
    "not_called": "What is the difference between naming a function and running it?",
    "wrong_function": "What exactly does each function or method that you call do?",
    "wrong_arguments": "What does each function that you call expect to be given, in what order?",
    "wrong_signature": "Under what name is your function called, and with how many values?",
    "unwritten_function": "Which functions does the task ask for, and what should each give back?",
    "missing_base_case": "For which input can your function answer without calling itself?",
    "wrong_index": (
        "What is at each position of your data, counting from 0? Which part do you need?"
    ),
    "wrong_brackets": "What do round brackets do, what do square ones do, and what goes inside?",
    "wrong_sort_order": "In what order does the task want the items, and judged by what?",
    "in_place_result": "Does a method that changes a list also give the list back?",
}

NONE_USED = "When does a variable hold `None`, and when does a call give it back?"

# Where no mistake has a name.
BY_LABEL: dict[Label, str] = {
    "logic": _TRACE,
    "syntax": "Read your program a line at a time. Is each line a whole Python statement?",
    "name": _NAMES,
    "type": _TYPES,
    "indentation": _INDENT,
    "tab": BY_MISTAKE["mixed_tabs"],
    "unbound_local": BY_MISTAKE["missing_initialisation"],
    "key": "Which keys does your dictionary hold at the moment when you look one up?",
    "index": "How many items are there, and what is the highest position that you may ask for?",
    "eof": "How many times does your program ask for input, and how many lines is it given?",
    "recursion": "Does every call come closer to a case that needs no further call?",
    "value": "Which values can each function that you call accept, and which does it get?",
    "other": _TRACE,
}
