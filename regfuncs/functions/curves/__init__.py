"""Fitting curves, and reading x from y."""
