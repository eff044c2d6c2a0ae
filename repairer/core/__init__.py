"""Frozen records and protocols. Standard library only."""
