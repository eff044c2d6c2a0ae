"""A donor's program around a helper of the student's, which may need only a little mending."""

from collections.abc import Iterator

from repairer.source.program import read


def with_own_helpers(patched: str, start: str, tested: frozenset[str]) -> Iterator[str]:
    """`patched`, with each helper in turn as the student wrote it."""
    program, student = read(patched), read(start)
    if program is None or student is None:
        return
    for name, own in student.functions.items():
        replaced = program.functions.get(name)
        if replaced and name not in tested and student.code([own]) != program.code([replaced]):
            yield program.restate(replaced, student.code([own])).apply(patched)
