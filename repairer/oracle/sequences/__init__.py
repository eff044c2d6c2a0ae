"""Inputs for tests that hold no literal call: the calls that they make, recorded and varied."""
