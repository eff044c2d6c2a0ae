"""Hints that lead a student to a mistake, and never show its correction."""
