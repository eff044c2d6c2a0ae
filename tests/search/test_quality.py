"""How good the answer is: each test states the very patch that a teaching assistant would make."""

import pytest
from repairing import code, repaired, repaired_under

from repairer.core.assignment import Rules
from repairer.engine.options import Options
from repairer.proposers.mutation import mutants

TOTALS = [("total([1, 2, 3])", "6"), ("total([])", "0"), ("total([5, 7])", "12")]
SUMMING = """
    def total(values):
        result = 0
        for value in values:
            result += value
        return result
"""


def test_two_faults_are_repaired_with_no_donor_and_comments_stay():
    source = """
        def total(nums):
          acc=1   # start
          for n in nums:
            acc+=n
          print(acc)
    """
    record = repaired(source, TOTALS)
    assert record.repaired_source == code(source).replace("=1", "=0").replace(
        "print(acc)", "return acc"
    )
    assert (record.edit_distance, record.origin, record.rewrite) == (4, "mutation", False)


def test_syntax_then_conversion_then_wording():
    source = "side = input('Side?')\nprint('area' side * side\n"
    tests = [("3", "The area is 9"), ("5", "The area is 25"), ("12", "The area is 144")]
    record = repaired(source, tests)
    assert record.repaired_source == "side = int(input())\nprint('The area is', side * side)\n"


def test_independent_functions_are_each_repaired():
    source = """
        def double(n):
            return n * 3

        def largest(xs):
            return min(xs)

        def count(xs):
            return len(xs) - 1

        def first(xs):
            return xs[1]
    """
    tests = [
        ("double(4)", "8"), ("double(7)", "14"),
        ("largest([3, 9, 4])", "9"), ("largest([2, 1])", "2"),
        ("count([7, 7, 7])", "3"), ("count([])", "0"),
        ("first([4, 5, 6])", "4"), ("first([8, 1])", "8"),
    ]  # fmt: skip
    expected = code(source).replace("* 3", "* 2").replace("min", "max").replace("[1]", "[0]")
    record = repaired(source, tests)
    assert record.repaired_source == expected.replace(" - 1", "")


def test_a_donor_is_pared_down_to_the_missing_piece_in_the_students_names():
    source = """
        def total(nums):
            # add them up
            acc = 0
            return acc
    """
    options = Options(proposers=("transplant",))
    record = repaired(source, TOTALS, reference=SUMMING, options=options)
    assert "# add them up" in record.repaired_source
    assert "values" not in record.repaired_source
    assert "return acc" in record.repaired_source
    assert (record.origin, record.agrees_with_reference) == ("transplant", True)


def test_one_correct_peer_is_found_among_a_thousand_and_its_comments_stay_behind():
    wrong = [f"def total(xs):\n    return len(xs) * {n} + max(xs)\n" for n in range(999)]
    right = "# by Pat\ndef total(xs):\n    '''Pat again.'''\n    return sum(xs)  # and again\n"
    options = Options(proposers=("transplant",))
    source = "def total(nums):\n    pass\n"
    record = repaired(source, TOTALS, peers=(*wrong, right), options=options)
    assert record.repaired_source == "def total(nums):\n    return sum(nums)\n"
    assert record.candidates < 1000


def test_a_smaller_patch_that_only_fits_the_tests_is_refused_and_the_gap_is_shown():
    source = "def bigger(a, b):\n    return a\n"
    reference = "def bigger(x, y):\n    return max(x, y)\n"
    tests = [("bigger(1, 5)", "5"), ("bigger(2, 9)", "9"), ("bigger(3, 3)", "3")]
    strategy = code("""
        from hypothesis import strategies as st
        calls = {"bigger": st.tuples(st.integers(0, 9), st.integers(0, 9))}
    """)
    assert repaired(source, tests).repaired_source == "def bigger(a, b):\n    return b\n"
    record = repaired(source, tests, reference=reference, strategy=strategy)
    assert record.repaired_source == "def bigger(a, b):\n    return max(a, b)\n"
    assert record.agrees_with_reference
    assert record.test_gap.actual != record.test_gap.expected


def test_a_patch_that_disagrees_with_the_reference_is_returned_as_that():
    reference = "def clip(n):\n    return n + 1 if n % 7 else 3 * n - 40\n"
    tests = [("clip(1)", "2"), ("clip(30)", "31"), ("clip(9)", "10")]
    options = Options(proposers=("mutation",), effort="quick")
    record = repaired(
        "def clip(n):\n    return n - 1\n", tests, reference=reference, options=options
    )
    assert record.repaired_source == "def clip(n):\n    return n + 1\n"
    assert record.agrees_with_reference is False
    assert record.counterexample.actual != record.counterexample.expected


def test_a_parse_fix_that_passes_the_tests_gives_way_to_a_mend_and_to_no_rewrite():
    source = "def fee(n)\n    return n + 1\n"
    tests = [("fee(1)", "2"), ("fee(30)", "31"), ("fee(9)", "10")]
    long = """
        def fee(n):
            if n % 7:
                return n + 1
            digits = [int(digit) for digit in str(abs(n))]
            return sum(digit * 3 for digit in digits) - max(digits) * len(digits) + 40
    """
    record = repaired(source, tests, reference=long)
    assert record.repaired_source == source.replace("(n)", "(n):")
    assert (record.agrees_with_reference, record.confidence) == (False, "low")
    record = repaired(source, tests, reference="def fee(n):\n    return n + 1 if n % 7 else n\n")
    assert record.agrees_with_reference


def test_a_banned_name_is_not_used_even_where_it_is_the_smallest_patch():
    source = "def total(nums):\n    return len(nums)\n"
    assert "sum(nums)" in repaired(source, TOTALS, reference=SUMMING).repaired_source
    record = repaired(source, TOTALS, reference=SUMMING, rules=Rules(frozenset({"sum"})))
    assert "sum" not in record.repaired_source
    assert record.rewrite


def test_a_starter_line_is_left_alone():
    source = "RATE = 3\ndef cost(n):\n    return n * RATE\n"
    tests = [("cost(1)", "2"), ("cost(5)", "10"), ("cost(8)", "16")]
    assert repaired(source, tests).repaired_source.startswith("RATE = 2")
    record = repaired(source, tests, rules=Rules(protected_lines=("RATE=3",)))
    assert record.repaired_source == "RATE = 3\ndef cost(n):\n    return n * (RATE - 1)\n"


def test_a_peer_that_special_cases_the_tests_is_no_donor():
    cheat = """
        def total(xs):
            if xs == [1, 2, 3]:
                return 6
            return 12 if xs == [5, 7] else 0
    """
    options = Options(proposers=("transplant",))
    record = repaired("def total(xs):\n    pass\n", TOTALS, peers=(code(cheat),), options=options)
    assert record.status == "not_repaired"


def test_code_that_a_patch_makes_needless_is_deleted_and_paid_for():
    source = """
        def total(nums):
            word = ''
            for n in nums:
                word = str(n) + word + word
            return word
    """
    record = repaired(source, TOTALS, reference="def total(v):\n    return sum(v)\n")
    assert "str(n)" not in record.repaired_source
    assert record.agrees_with_reference


def test_a_long_line_does_not_come_back_after_a_return_to_save_its_tokens():
    source = """
        def total(nums):
            if len(nums) == 0:
                return 0
            else:
                print(nums[0] * nums[1] * nums[2] * nums[3] * nums[4] * nums[5] * nums[6])
    """
    reference = code(source).partition("print")[0] + "return sum(nums)\n"
    options = Options(proposers=("transplant",))
    assert (
        repaired(source, TOTALS, reference=reference, options=options).repaired_source == reference
    )


@pytest.mark.slow
def test_the_same_inputs_give_the_same_record_and_more_effort_is_never_worse():
    source = """
        def total(nums):
            i = 1
            while i < len(nums) - 1:
                acc = nums[i]
            return acc
    """
    quick, again, normal = (
        repaired(source, TOTALS, reference=SUMMING, options=Options(effort=effort))
        for effort in ("quick", "quick", "normal")
    )
    assert quick == again
    assert normal.edit_distance <= quick.edit_distance
    assert normal.candidates > quick.candidates


def test_a_docstring_is_not_spent_on_new_code():
    source = """
        def total(values):
            "Adds up the values."
            return
    """
    record = repaired(source, TOTALS, reference=SUMMING)
    assert record.repaired_source.startswith('def total(values):\n    "Adds up the values."\n')


def test_the_students_variable_stands_for_what_the_donor_spells_out():
    source = """
        def middle(items):
            size = len(items)
            print(size)
    """
    reference = "def middle(items):\n    return items[len(items) // 2]\n"
    tests = [("middle([4, 9, 2])", "9"), ("middle([7])", "7"), ("middle([1, 5, 8, 3, 6])", "8")]
    options = Options(proposers=("transplant",))
    record = repaired(source, tests, reference=reference, options=options)
    assert record.repaired_source == code(source).replace("print(size)", "return items[size // 2]")


def test_with_no_reference_a_likely_patch_is_not_traded_for_a_smaller_fluke():
    source = """
        def below(limit, marks):
            count = 0
            for mark in marks:
                if mark < limit:
                    count += 1
            return count if marks[-1] >= limit else len(marks)
    """
    tests = [
        ("below(5, [1, 4, 8])", "2"),
        ("below(3, [])", "0"),
        ("below(9, [2, 6])", "2"),
        ("below(-2, [0, 6, 7])", "0"),
    ]
    guarded = code(source).replace(
        "    count = 0", "    if not marks:\n        return 0\n    count = 0"
    )
    assert repaired(source, tests).repaired_source == guarded


def test_a_conditional_expression_is_corrected_and_not_deleted_as_needless():
    source = """
        def capped(n, most):
            return min(n, most) if n + 1 < most else most
    """
    tests = [("capped(4, 5)", "4"), ("capped(9, 5)", "5"), ("capped(1, 7)", "1")]
    record = repaired(source, tests, reference="def capped(n, most):\n    return min(n, most)\n")
    assert record.repaired_source == code(source).replace("<", "<=")


def test_deleting_a_stray_print_takes_none_of_the_students_other_lines():
    source = """
        n = int(input())
        total = 0
        n = abs(n)
        for k in range(n):
            total += k
        print(n)
        print(total)
    """
    tests = [("3", "3"), ("5", "10"), ("1", "0")]
    record = repaired(source, tests, reference="print(sum(range(int(input()))))")
    assert record.repaired_source == code(source).replace("print(n)\n", "")


def test_a_list_that_is_built_and_never_read_is_tried_in_the_loop_after_it():
    source = """
        def any_big(rows):
            sizes = []
            for row in rows:
                sizes += [sum(row)]
            for size in range(len(totals(rows))):
                if size > 5:
                    return True
            return False
    """
    tests = [("any_big([[3, 4]])", "True"), ("any_big([[1], [2]])", "False")]
    tests += [("any_big([[1], [9, 0]])", "True"), ("any_big([[5]])", "False")]
    expected = code(source).replace("range(len(totals(rows)))", "sizes")
    assert repaired(source, tests).repaired_source == expected


def test_the_fix_of_a_common_slip_is_not_undercut_by_a_smaller_fluke():
    source = """
        def total(entries):
            found = 0
            try:
                for entry in entries:
                    found += int(entry)
            except ValueError:
                pass
            return found
    """
    tests = [
        ("total(['?', '5'])", "5"),
        ("total(['1', '2'])", "3"),
        ("total(['1', 'x', '3'])", "4"),
    ]
    assert "entries:\n        try:" in repaired(source, tests).repaired_source


@pytest.mark.slow
def test_special_cases_do_not_return_the_answers_of_the_tests():
    source = "def blank(word, at):\n    word[at] = '_'\n    return word\n"
    record = repaired(source, [("blank('plum', 0)", "'_lum'"), ("blank('apple', 2)", "'ap_le'")])
    patched = (record.partial or record).repaired_source or ""
    assert "_lum" not in patched and "ap_le" not in patched


def test_two_inputs_that_are_added_as_text_are_both_converted():
    source = "a = input()\nb = input()\nprint(a + b)\n"
    record = repaired(source, [("2\n3", "5"), ("10\n4", "14"), ("7\n0", "7")])
    assert record.repaired_source == source.replace("input()", "int(input())")


def test_of_two_ranges_that_pass_the_one_without_its_end_is_chosen():
    source = "def f(day):\n    return len([h for h in range(day) if 9 < h < 18])\n"
    record = repaired(source, [("f(24)", "9"), ("f(5)", "0")])
    assert record.repaired_source == source.replace("9 < h", "9 <= h")


def test_a_branch_that_never_runs_is_moved_up_and_not_worked_round():
    source = """
        def fare(age):
            if age < 18:
                return "youth"
            elif age < 5:
                return "free"
            return "full"
    """
    reference = "def fare(age):\n    return ['full', 'youth', 'free'][(age < 18) + (age < 5)]\n"
    tests = [("fare(3)", "'free'"), ("fare(9)", "'youth'"), ("fare(30)", "'full'")]
    record = repaired(source, tests, reference=reference)
    assert [mistake.name for mistake in record.diagnosis.mistakes] == ["branch_order"]


def test_text_is_put_together_in_the_students_own_way():
    source = """
        n = int(input())
        print("Twice " + n + " is " + 2 * n + ".")
    """
    reference = "n = int(input())\nprint('Twice %s is %s.' % (n, 2 * n))\n"
    record = repaired(
        source, [("2", "Twice 2 is 4."), ("7", "Twice 7 is 14.")], reference=reference
    )
    assert record.repaired_source.endswith('"Twice " + str(n) + " is " + str(2 * n) + ".")\n')


def test_one_slip_takes_none_of_the_students_other_lines_though_they_could_go():
    source = """
        def top(xs):
            best = x = xs[0]
            for x in xs:
                if x > best:
                    best = x
                    x = 0
            return x
    """
    tests = [("top([1, 5, 2])", "5"), ("top([7, 3])", "7"), ("top([2, 9])", "9")]
    record = repaired(source, tests, reference="def top(xs):\n    return max(xs)\n")
    assert record.repaired_source == code(source).replace("return x", "return best")


def test_among_a_hundred_peers_the_search_stops_sooner_with_the_same_patch():
    source = code(SUMMING).replace("    return result\n", "")
    few, many = (repaired(source, TOTALS, peers=(code(SUMMING),) * n) for n in (99, 100))
    assert many.repaired_source == few.repaired_source == code(SUMMING)
    assert many.candidates < few.candidates


def test_a_loop_is_turned_round_before_it_is_made_to_skip_items():
    steps = ["for i in range(a, b, 1):\n    f(i)\n".replace("1", step) for step in ("1", "-1", "2")]
    ranked = list(mutants(steps[0]))
    assert ranked.index(steps[1]) < ranked.index(steps[2])


def test_a_helper_that_the_statement_asks_for_stays_though_nothing_calls_it():
    source = "def is_even(n):\n    return n % 2 == 0\ndef half(n):\n    return is_even(n)\n"
    reference, tests = "def half(n):\n    return n // 2\n", [("half(9)", "4"), ("half(20)", "10")]
    record = repaired(source, tests, reference=reference, statement="Write is_even and half.")
    assert record.repaired_source == source.replace("return is_even(n)", "return n // 2")


LARGEST = """
    def largest(xs):
        best = 0
        for x in xs:
            best = max(best, x)
        return best
"""
LARGEST_TESTS = [("largest([3, 9, 4])", "9"), ("largest([2, 1])", "2"), ("largest([])", "0")]


def test_a_guard_that_never_fires_is_mended_and_not_worked_round():
    source = """
        def largest(xs):
            if xs == 0:
                return 0
            return max(xs)
    """
    record = repaired(source, LARGEST_TESTS, reference=LARGEST)
    assert record.repaired_source == code(source).replace("xs == 0", "not xs")


def test_a_guard_inside_the_loop_is_moved_before_it():
    source = """
        def largest(xs):
            for x in xs:
                if len(xs) == 0:
                    return 0
                if x == max(xs):
                    return x
    """
    record = repaired(source, LARGEST_TESTS, reference=LARGEST)
    guard = "if len(xs) == 0:\n        return 0\n    "
    expected = code(source).replace("if len(xs) == 0:\n            return 0\n        ", "")
    assert record.repaired_source == expected.replace("for x", f"{guard}for x")
    assert [mistake.name for mistake in record.diagnosis.mistakes] == ["misplaced_empty_test"]


def test_a_helpers_guard_stays_where_the_callers_is_wrong():
    source = """
        def top(xs):
            if len(xs) == 0:
                return 0
            return max(xs)

        def largest(xs):
            if len(xs) == 0:
                return 1
            return top(xs)
    """
    record = repaired(source, LARGEST_TESTS, reference=LARGEST)
    assert record.repaired_source == code(source).replace("return 1", "return 0")


def test_a_comparison_with_itself_is_mended_though_that_alone_changes_no_answer():
    right = """
        def beats(a, b):
            if a[0] >= b[0] and a[1] - b[1] > 2:
                return 1
            return 0
    """
    source = right.replace(">= b[0]", ">= a[0]").replace("a[1] - b[1]", "b[1] - a[1]")
    tests = [
        ("beats((5, 9), (4, 1))", "1"), ("beats((5, 2), (4, 1))", "0"),
        ("beats((1, 9), (4, 1))", "0"), ("beats((4, 7), (4, 3))", "1"),
    ]  # fmt: skip
    other = "def beats(a, b):\n    return int(min(a[0] - b[0] + 3, a[1] - b[1]) > 2)\n"
    assert repaired(source, tests, reference=other).repaired_source == code(right)


def test_an_early_answer_goes_after_the_loop_and_not_into_its_else():
    source = """
        def has_even(xs):
            for x in xs:
                if x % 2 == 0:
                    return True
                else:
                    return False
    """
    tests = [("has_even([1, 2])", "True"), ("has_even([4])", "True"), ("has_even([1, 3])", "False")]
    expected = code(source).replace("        else:\n            return", "    return")
    assert repaired(source, tests).repaired_source == expected


def test_the_value_is_mended_where_it_is_set_and_not_where_it_is_printed():
    source = """
        def main():
            answer = "Yes"
            for word in input().split():
                if int(word) < 0:
                    answer = False
                    print(answer)
                    return
            print(answer)
        main()
    """
    record = repaired(source, [("1 2", "Yes"), ("1 -2", "No"), ("-5", "No"), ("7", "Yes")])
    assert record.repaired_source == code(source).replace("False", '"No"')


def test_a_method_that_a_donor_replaced_comes_back_mended():
    student = """
        class Path:
            def __init__(self, steps):
                self.steps = steps

            def length(self):
                total = 0
                for step in self.steps:
                    total += abs(step)
                return total - 1

            def report(self):
                pass
    """
    reference = """
        class Path:
            def __init__(self, steps):
                self.steps = steps

            def length(self):
                return sum(map(abs, self.steps))

            def report(self):
                return {"end": sum(self.steps), "walked": self.length(), "legs": len(self.steps)}
    """
    tests = """
        from student import Path

        def test_a_walk():
            assert Path([3, -1]).report() == {"end": 2, "walked": 4, "legs": 2}
            assert Path([-5, 1, 1]).report() == {"end": -3, "walked": 7, "legs": 3}
    """
    patched = repaired_under(student, tests, reference=reference).repaired_source
    assert "total += abs(step)\n        return total\n" in patched


def test_a_step_that_has_to_go_is_deleted_and_not_given_a_harmless_value():
    right = """
        class Shelf:
            def __init__(self, label):
                self.label = label
                self.items = ["lamp", "clock"]

            def count(self):
                return len(self.items)
    """
    step = '"clock"]\n                self.items.extend(self.items)'
    tests = """
        from student import Shelf

        def test_a_new_shelf():
            shelf = Shelf("")
            assert shelf.count() == 2
            assert shelf.items == ["lamp", "clock"]
    """
    record = repaired_under(right.replace('"clock"]', step), tests, reference=right)
    assert record.repaired_source == code(right)


def test_a_guard_for_one_kind_of_empty_value_is_mended_and_no_second_is_added():
    source = """
        def rank(score, others):
            if others == []:
                return 0
            if score < others[0]:
                return 0
            return sum(other < score for other in others)
    """
    tests = [("rank(3, ())", "0"), ("rank(3, [])", "0"), ("rank(3, (1, 2, 5))", "2")]
    assert repaired(source, tests).repaired_source == code(source).replace(
        "others == []", "not others"
    )


def test_a_bound_moves_in_both_of_the_branches_that_meet_at_it():
    source = """
        def band(mark):
            if mark > 50:
                return "pass"
            elif mark <= 50:
                return "fail"
    """
    tests = [("band(50)", "'pass'"), ("band(80)", "'pass'"), ("band(49)", "'fail'")]
    moved = code(source).replace("> 50", ">= 50").replace("<= 50", "< 50")
    assert moved in mutants(code(source))
    assert ">= 50" in repaired(source, tests).repaired_source


def test_a_condition_that_has_to_go_is_not_cut_down_to_one_that_does_nothing():
    reference = """
        def below(limit, values):
            count = 0
            for value in values:
                count += value < limit
            return count
    """
    source = reference.replace(
        "return count", "return count if values[-1] > limit else len(values)"
    )
    tests = [("below(3, [])", "0"), ("below(3, [1, 3])", "1"), ("below(5, [1, 2, 9])", "2")]
    assert repaired(source, tests, reference=reference).repaired_source == code(reference)


def test_a_function_that_comes_to_print_its_result_no_longer_promises_one():
    source = code("""
        class Door:
            def knock(self, name: str) -> str:
                return f"Knock on {name}."
    """)
    tests = """
        from student import Door

        def test_knock(capsys):
            Door().knock("red")
            assert capsys.readouterr().out == "Knock on red.\\n"
    """
    record = repaired_under(source, tests)
    printing = source.replace("return f", "print(f").replace('."', '.")')
    assert record.repaired_source == printing.replace("-> str", "-> None")
    assert [mistake.name for mistake in record.diagnosis.mistakes] == ["return_for_print"]


SHELF = """
    class Shelf:
        def __init__(self):
            self.width = 2
            self.rows = []

        def widen(self):
            self.width *= 2

        def put(self, name):
            place = len(self.rows) * self.width
            label = name.title()
            entry = (label, place, 1)
            if name.isupper():
                self.widen()
            self.rows.append(entry)

        def restock(self, index):
            self.rows[index][2] += 1
"""
SHELF_TESTS = """
    from student import Shelf

    def filled():
        shelf = Shelf()
        for name in ("jam", "tea", "OIL", "rye"):
            shelf.put(name)
        return shelf

    def test_places():
        assert [row[1] for row in filled().rows] == [0, 2, 8, 12]

    def test_width():
        assert (Shelf().width, filled().width) == (2, 4)

    def test_restocking():
        shelf = filled()
        shelf.restock(1)
        assert [row[2] for row in shelf.rows] == [1, 2, 1, 1]
"""


def test_a_stale_value_and_a_tuple_that_has_to_change_are_mended_with_no_donor():
    check = "        if name.isupper():\n            self.widen()\n"
    moved = code(SHELF).replace(check, "").replace("        place =", check + "        place =")
    record = repaired_under(SHELF, SHELF_TESTS)
    assert record.repaired_source == moved.replace("(label, place, 1)", "[label, place, 1]")


def test_a_parameter_changes_places_together_with_the_programs_own_calls():
    source = code("""
        def tag(word, count, gap):
            return gap.join([word.upper()] * count)

        def twice(word):
            return tag(word, 2, "-")
    """)
    tests = [
        ("tag(2, '+', 'a')", "'A+A'"),
        ("tag(3, '', 'no')", "'NONONO'"),
        ("twice('b')", "'B-B'"),
    ]
    expected = source.replace("word, count, gap", "count, gap, word")
    assert repaired(source, tests).repaired_source == expected.replace(
        'word, 2, "-"', '2, "-", word'
    )
