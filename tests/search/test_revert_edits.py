"""Ways of putting the student's own text and names back."""

from repairer.proposers.transplant.renaming import NameMatcher
from repairer.search.revert_edits import names_back, words_back
from repairer.search.row_diff import Comparison, Outline
from repairer.source.program import read


def reverted(revert, patched, student):
    pair = Comparison(patched, Outline(student), frozenset())
    return [edit.apply(patched) for edit in revert(pair)]


def test_a_row_comes_back_without_the_call_that_the_patch_drops():
    forms = reverted(words_back, "n = int(s)\n", "n = flip(int(s.strip()))\n")
    assert "n = int(s.strip())\n" in forms


def test_a_list_is_not_named_after_a_single_value():
    donor = "out = []\nout.append(1)\n"
    for value, name in (("xs[0]", "out"), ("[5]", "own")):
        student = f"own = {value}\nprint(own)\n"
        wanted = donor.replace("out", name)
        mapping = NameMatcher(student).match(read(donor), donor, read(donor).nodes, {})
        assert mapping.get("out", "out") == name
        assert {donor, *reverted(names_back, donor, student)} == {donor, wanted}
