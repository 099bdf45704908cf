"""Writes the add-in file from the catalogue."""
