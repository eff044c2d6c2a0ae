"""The tables of rules. Each rule is a small generator with an example that runs as its test."""

from repairer.proposers.syntax.rules import (
    blocks,
    brackets,
    f_strings,
    foreign,
    guesses,
    indentation,
    keywords,
    names,
    operators,
    pasted,
    prose,
    quotes,
)

FILE_RULES = [
    *pasted.RULES,
    *foreign.FILE_RULES,
    *f_strings.FILE_RULES,
    *quotes.FILE_RULES,
    *names.RULES,
]
# The rules that make few edits come first, since a statement's budget may run out.
STATEMENT_RULES = [
    *keywords.RULES,
    *foreign.RULES,
    *prose.RULES,
    *operators.RULES,
    *quotes.RULES,
    *brackets.RULES,
]
GUESSES = guesses.RULES
LAST_RESORTS = prose.LAST_RESORTS
OUTLINE_RULES = [*indentation.RULES, *blocks.RULES]
