"""Mistakes with classes and objects."""
