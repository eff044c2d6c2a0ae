from largest import largest


def test_first():
    assert largest([9, 2, 5]) == 9


def test_middle():
    assert largest([1, 7, 3, 4]) == 7


def test_last():
    assert largest([4, 0, 12]) == 12


def test_one():
    assert largest([3]) == 3


def test_negative():
    assert largest([-8, -2, -5]) == -2


def test_empty():
    assert largest([]) is None
