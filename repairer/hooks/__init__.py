"""Hints inside a course's own grader, which they must never harm."""
