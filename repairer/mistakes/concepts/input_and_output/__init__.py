"""Mistakes in what a program reads and prints."""
