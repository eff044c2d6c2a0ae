"""Every mistake that we can name, by concept. docs/hints.md holds the same table."""

from typing import NamedTuple

UNKNOWN = "unknown"


class Naming(NamedTuple):
    name: str
    subject: str = ""  # the student's own code that it is about


_BY_CONCEPT = {
    "syntax": {
        "missing_colon": "A line that opens a block has no colon",
        "unbalanced_brackets": "Brackets do not pair up",
        "unclosed_string": "The quotes of a string do not pair up",
        "missing_quotes": "Text is written without quotes",
        "missing_separator": "Two values have no comma or operator between them",
        "extra_punctuation": "A comma, dot, colon or semicolon stands where none belongs",
        "assignment_for_comparison": "A single = is used to compare, or == to store",
        "malformed_operator": "An operator is not one that Python accepts there",
        "misspelt_keyword": "A keyword is misspelt or missing",
        "malformed_branch": "An else or elif has the wrong form, or no if",
        "call_without_brackets": "A function is called without brackets, as print was in Python 2",
        "invalid_target": "What is left of = cannot hold a value",
        "invalid_name": "A name starts with a digit, or holds a space",
        "pasted_character": "A character comes from a word processor or a web page",
        "stray_text": "Something that is not code is left in the program",
    },
    "blocks": {
        "bad_indentation": "Python cannot tell which block a line is in",
        "mixed_tabs": "Indentation mixes tabs and spaces",
        "empty_block": "A block has no body",
        "wrong_block": "A statement is indented into the wrong block",
        "wrong_order": "A statement comes too early or too late",
        "needless_code": "A statement does harm, and nothing is needed in its place",
    },
    "variables": {
        "misspelt_name": "A name is spelt in two ways",
        "undefined_name": "A name is used that is never given a value",
        "wrong_variable": "One variable is used where another is meant",
        "missing_initialisation": "A variable is used before it has a value",
        "wrong_initial_value": "A variable starts from the wrong value",
        "missing_global": "A function assigns to a variable that belongs outside it",
        "result_discarded": "A result is computed and not kept",
        "missing_import": "A module is used without being imported",
    },
    "types": {
        "input_not_converted": "Typed text is used as a number",
        "missing_conversion": "A value is used as a type that it is not",
        "wrong_container": "A list, tuple, string or dictionary is used in place of another",
        "wrong_conversion": "A value is converted to the wrong type",
    },
    "input and output": {
        "input_prompt": "The prompt of input() differs from the expected output",
        "input_reading": "Input is not read in the form in which it is given",
        "output_text": "The wording of the output differs",
        "output_spacing": "Spaces or line breaks in the output differ",
        "number_format": "A number is not rounded or formatted as asked",
        "wrong_value_printed": "The wrong value is printed",
        "missing_output": "Something is never printed",
        "extra_output": "Something is printed that was not asked for",
    },
    "arithmetic": {
        "wrong_operator": "A calculation uses the wrong operator",
        "integer_division": "/ and // are confused",
        "precedence": "Operations happen in the wrong order",
        "wrong_constant": "A fixed value is wrong",
    },
    "conditions": {
        "wrong_comparison": "A comparison uses the wrong operator",
        "and_for_or": "and and or are confused",
        "inverted_condition": "A condition is the opposite of what is meant",
        "incomplete_condition": "A condition leaves a case out",
        "wrong_condition": "A condition tests the wrong thing",
        "wrong_branching": "if, elif and else are confused",
        "missing_case": "One kind of input is not dealt with",
    },
    "boundaries": {
        "off_by_one": "A bound, position or count is one too high or too low",
        "boundary_comparison": "A comparison is wrong where both sides are equal",
        "missing_empty_case": "Empty input is not dealt with",
        "wrong_empty_test": "A test for emptiness misses some empty values",
    },
    "loops": {
        "wrong_range": "A loop goes over the wrong values",
        "return_inside_loop": "A return ends the loop before it has seen everything",
        "wrong_loop_exit": "A break or continue is out of place",
        "missing_break": "A loop goes on after its work is done",
        "missing_update": "A loop does not update one of its variables",
        "reset_in_loop": "A running value is overwritten on each pass",
        "missing_loop": "Something is done once that must be repeated",
        "changed_while_looping": "A list is changed while a loop goes over it",
    },
    "functions": {
        "print_for_return": "A result is printed instead of returned",
        "return_for_print": "A result is returned instead of printed",
        "missing_return": "A function can end without returning its result",
        "wrong_return_value": "A function returns the wrong value",
        "not_called": "A function is named but not called",
        "wrong_function": "The wrong function or method is called",
        "wrong_arguments": "A call is given the wrong arguments",
        "wrong_signature": "A function's name or parameters are not those expected",
        "unwritten_function": "A function is missing, or is still a stub",
        "missing_base_case": "A recursion has no case that ends it",
    },
    "sequences": {
        "wrong_index": "The wrong position or key is used",
        "wrong_brackets": "Brackets are of the wrong kind, or in the wrong place",
        "wrong_sort_order": "Items are put in the wrong order",
        "in_place_result": "The result of a method that returns None is used",
    },
    UNKNOWN: {UNKNOWN: "The change fits no mistake in this table"},
}

CONCEPTS = {name: concept for concept, group in _BY_CONCEPT.items() for name in group}
MEANINGS = {name: meaning for group in _BY_CONCEPT.values() for name, meaning in group.items()}
