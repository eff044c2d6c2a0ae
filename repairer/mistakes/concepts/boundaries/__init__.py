"""Mistakes at the edges: the first and last value, equal values, and empty input."""
