import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from repairer.source.chunks import program_chunks, splice, syntax_chunk
from repairer.source.distance import token_distance
from repairer.source.layout import restore_layout
from repairer.source.project import join_files, split_files
from repairer.source.tokens import rows, tokenize

FRAGMENTS = ["a", "if", " ", "\n", "\t", "'", '"', '"""', "\\", "#", ":", "(", "1.5", "é", "\x00"]
texts = st.text() | st.lists(st.sampled_from(FRAGMENTS)).map("".join)


@given(texts)
def test_rows_and_tokens_account_for_any_text(text):
    assert "\n".join(rows(text)) == text
    for token in tokenize(text):
        assert token.kind == "newline" or text[token.start : token.end] == token.text


STATEMENTS = [
    "a = 1; b = 2",
    "# note",
    "\f",
    "s = '''\n  x'''",
    "a = \\\n  1",
    "@d\ndef f():\n  a = 1\n  return a",
    "class C:\n\tx = 1\n\tdef m(self): pass",
    "if a:\n  b = 1\nelif b: pass\nelse:\n  c = 2",
    "match a:\n  case 1:\n    b = 1",
]
programs = st.lists(st.sampled_from(STATEMENTS)).map("\n".join)


@given(texts | programs, st.integers(1, 30), st.integers(1, 5))
def test_chunks_lie_within_any_text(text, line, most_lines):
    chunks = [*program_chunks(text), *program_chunks(text, most_lines)]
    for chunk in [syntax_chunk(text, line, most_lines), *chunks]:
        assert 1 <= chunk.first <= chunk.last <= text.count("\n") + 1
        assert splice(text, [(chunk, chunk.text(text))]).split() == text.split()


@given(texts, texts)
def test_distance_is_levenshtein_over_tokens(first, second):
    words = [[token.text or token.kind + " " for token in tokenize(t)] for t in (first, second)]
    assert token_distance(first, second) == Levenshtein.distance(*words)


@pytest.mark.parametrize(
    ("before", "after", "distance"),
    [
        ("x=1 # one\n\n", "x = 1\n", 0),
        ("print('a b c')", "print('d e f')", 1),
        ("if a <= b: pass", "if a < b: pass", 1),
        ("if a:\n  b\n  c\nd", "if a:\n\tb\nc\nd", 2),
    ],
)
def test_distance(before, after, distance):
    assert token_distance(before, after) == distance


def test_layout_is_restored_around_the_changed_tokens():
    original = (
        '# my work\ndef f( a,b ):\n  # add\n  s=a-b   # here\n\n  print( "sum" )\n  return s\n'
    )
    patched = (
        "def f(a, b):\n    s = a + b\n    print('sum')\n    if s:\n        s = 1\n    return s\n"
    )
    assert restore_layout(original, patched) == (
        '# my work\ndef f( a,b ):\n  # add\n  s=a + b   # here\n\n  print( "sum" )\n'
        "  if s:\n    s = 1\n  return s\n"
    )


@pytest.mark.parametrize(
    ("original", "patched", "restored"),
    [
        ("x=a<b\n", "x = a <= b\n", "x=a<=b\n"),
        ("x=[]\n", "y = []\n", "y=[]\n"),
        ("x=a\n", "x = f(a)\n", "x=f(a)\n"),
    ],
)
def test_a_replaced_token_takes_the_spacing_of_the_old_one(original, patched, restored):
    assert restore_layout(original, patched) == restored


def test_a_body_stays_put_when_only_its_header_was_out_of_line():
    patched = "if a:\n    b\nelse:\n    c\n"
    assert restore_layout(patched.replace("else", " else"), patched) == patched


def test_a_body_is_not_indented_by_how_far_it_was_out_of_line():
    body = "     if n:\n          return 1\n"
    original, patched = f"def f(n):\n    n = 0\n{body}", "def f(n):\n  if n:\n    return 1\n"
    assert restore_layout(original, patched) == f"def f(n):\n{body}"


def test_comments_outlive_a_deleted_line():
    restored = restore_layout("a = 1\n# why\nb = 2  # two\nc = 3\n", "a = 1\nc = 3\n")
    assert restored == "a = 1\n# why\n# two\nc = 3\n"


def test_a_comment_that_ends_a_block_stays_above_a_new_definition():
    own = "class A:\n    def f(self):\n        f()\n        # later\n"
    new = "\n    def g(self):\n        g()\n"
    patched = own.replace("        # later\n", "") + new + "a = A()\n"
    assert restore_layout(own + "a = A()\n", patched) == own + new + "a = A()\n"


def test_the_comment_of_a_deleted_trial_stays_out_of_new_code():
    own, new = "def f(a):\n    a += 1\n", "    return a\n"
    assert restore_layout(own + "print(f(1))  # 2\n", own + new) == own + new + "# 2\n"


@given(texts)
def test_layout_never_changes_meaning(original):
    patched = "def f(a):\n    if a:\n        return 'a'\n    return (1,\n        2)\n"
    assert ast.dump(ast.parse(restore_layout(original, patched))) == ast.dump(ast.parse(patched))


def test_opening_comments_stay_above_new_code():
    restored = restore_layout("#!/bin/python\nprint(n)\n", "n = 1\nprint(n)\n")
    assert restored == "#!/bin/python\nn = 1\nprint(n)\n"


def test_new_definitions_are_set_off_by_blank_lines():
    new = (
        "import a\n@a.b\nclass C:\n    def f(self):\n        pass\n    def g(self):\n        pass\n"
    )
    spaced = new.replace("@", "\n\n@").replace("    def g", "\n    def g") + "\n\n"
    own = "def h():\n    return C()\n"
    assert restore_layout(own, new + own) == spaced + own


@pytest.mark.parametrize("own", ["", "# imports go here\n\n\ndef f():\n    pass\n"])
def test_new_code_stays_in_its_own_file(own):
    others = {"a.py": "x = 1  # one\n", "c.py": "y = 2\n"}
    patched = join_files({**others, "b.py": "import a\ndef f():\n    return a.x\n"})
    restored = split_files(restore_layout(join_files({**others, "b.py": own}), patched))
    assert "import a\n" in restored["b.py"] and "return a.x\n" in restored.pop("b.py")
    assert restored == others


@pytest.mark.parametrize("added", ["", "        return 0\n"])
def test_a_method_that_loses_its_decorator_keeps_the_space_above_it(added):
    first, second = "class A:\n    def f(self):\n        f()\n", "    def g():\n        pass\n"
    original = f"{first}\n    @staticmethod\n{second}"
    assert restore_layout(original, first + added + second) == f"{first}{added}\n{second}"


def test_a_statement_is_not_indented_like_the_continued_row_that_it_replaces():
    original = "for x in xs:\n    y = f(x,\n              x.get(1))\n"
    patched = "for x in xs:\n    if f(x):\n        x.get(1)\n"
    assert restore_layout(original, patched) == patched
