"""Cells and Python objects become named, typed columns."""
