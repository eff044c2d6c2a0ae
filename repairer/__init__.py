"""Automated repair of introductory Python programs."""
