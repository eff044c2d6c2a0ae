"""Fixes that rest on a real suite: on what it imports, asks for, or carries between tests."""

from repairing import repaired, repaired_under

from repairer.engine.options import Options

QUICK = Options(effort="quick")


def test_names_that_cannot_be_imported_get_stubs_and_the_finished_work_is_repaired():
    source = """
        def double(n):
            return n - n
    """
    tests = """
        from student import Basket, double, halve

        def test_double():
            assert [double(n) for n in (0, 3)] == [0, 6]

        def test_halve():
            assert halve(8) == 4 and halve(2) == 1

        def test_basket():
            assert Basket().total() == 0
    """
    record = repaired_under(source, tests, options=QUICK)
    assert record.partial.passed == 1
    assert "n + n" in record.partial.repaired_source
    assert "halve" in record.unwritten


def test_hasattr_names_the_attribute_that_is_wanted():
    source = """
        class Lamp:
            def __init__(self, watts):
                self.strength = watts
    """
    tests = """
        import pytest
        from student import Lamp

        @pytest.mark.parametrize("name", ["power"])
        def test_fields(name):
            assert hasattr(Lamp(40), name)
    """
    assert "self.power = watts" in repaired_under(source, tests, options=QUICK).repaired_source


def test_a_shared_default_is_mended_though_no_test_passes_that_argument():
    source = """
        def tagged(tag, tags=[]):
            tags.append(tag)
            return tags
    """
    record = repaired(source, [("tagged(1)", "[1]"), ("tagged(2)", "[2]")], options=QUICK)
    assert "tags=None):\n    if tags is None:\n        tags = []\n" in record.repaired_source
