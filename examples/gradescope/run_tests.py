"""An ordinary gradescope-utils grader, which knows nothing of repairer."""

import sys
import unittest

from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner

sys.path.append("submission")
suite = unittest.defaultTestLoader.discover("source/tests")
with open("results/results.json", "w") as results:
    JSONTestRunner(stream=results, visibility="visible").run(suite)
