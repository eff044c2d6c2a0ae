"""Mistakes in calling and writing functions."""
