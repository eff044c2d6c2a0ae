"""Mistakes with variables."""
