"""The side of the sandbox that runs student code.

It runs on the course's interpreter, where repairer may not be installed. So it keeps to Python 3.8,
the standard library and relative imports.
"""
