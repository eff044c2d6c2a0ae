"""Proposers yield candidate programs, lazily and best first. They run nothing."""
