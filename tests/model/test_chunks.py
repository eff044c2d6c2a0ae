import pytest

from repairer.source.chunks import Chunk, program_chunks, splice, syntax_chunk

BROKEN = """\
n = 3
def f(x):
    y = x
    if y > 1:
        y = 1
    elif y < 0:
        y = (0
    else:
        y = 2
    return y
print(f(n)
print(n)
"""

PROGRAM = """\
import math
LIMIT = 3

@cached
def f(x):
    for i in x:
        a = i
        b = a
    else:
        c = 1
    return '''
  kept'''

class Box:
    def size(self):
        return 1
print(f([]))
"""


@pytest.mark.parametrize(
    ("line", "first", "last"),
    [(7, 4, 9), (5, 4, 9), (3, 2, 10), (1, 1, 1), (12, 11, 12), (99, 11, 12)],
)
def test_the_syntax_chunk_is_the_enclosing_statement(line, first, last):
    assert syntax_chunk(BROKEN, line) == Chunk(first, last)


def test_a_long_syntax_chunk_is_cut_around_the_error():
    assert syntax_chunk("def f():\n" + "    x = 1\n" * 100, 50, 10) == Chunk(45, 55)


def test_functions_methods_and_the_rest():
    assert [chunk[:3] for chunk in program_chunks(PROGRAM)] == [
        (1, 2, ""),
        (4, 12, "f"),
        (15, 16, "Box.size"),
        (17, 17, ""),
    ]


def test_a_long_function_gives_way_to_its_statements():
    inside = [chunk for chunk in program_chunks(PROGRAM, 3) if chunk.owner == "f"]
    assert [chunk[:3] for chunk in inside] == [(7, 8, ""), (10, 10, ""), (11, 12, "")]


@pytest.mark.parametrize("most_lines", [None, 3, 1])
def test_a_chunk_spliced_over_itself_changes_nothing(most_lines):
    chunks = program_chunks(PROGRAM, most_lines)
    assert splice(PROGRAM, [(chunk, chunk.text(PROGRAM)) for chunk in chunks]) == PROGRAM


def test_a_broken_program_has_no_chunks():
    assert program_chunks(BROKEN) == []
