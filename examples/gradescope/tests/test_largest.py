import unittest

from gradescope_utils.autograder_utils.decorators import visibility, weight
from largest import largest


class TestLargest(unittest.TestCase):
    @weight(2)
    def test_positive(self):
        """Finds the largest wherever it stands"""
        self.assertEqual(largest([9, 2, 5]), 9)
        self.assertEqual(largest([1, 7, 3, 4]), 7)
        self.assertEqual(largest([4, 0, 12]), 12)

    @weight(1.5)
    def test_negative(self):
        """Works when every number is negative"""
        self.assertEqual(largest([-8, -2, -5]), -2)

    @weight(1)
    def test_empty(self):
        """Gives None for an empty list"""
        self.assertIsNone(largest([]))

    @weight(0.5)
    @visibility("after_published")
    def test_single(self):
        """Works on a single number"""
        self.assertEqual(largest([-417]), -417)
