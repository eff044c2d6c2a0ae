"""Renderers of records. Nothing here runs or searches."""
