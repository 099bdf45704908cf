"""Fitted models and comparisons as typed results, with no cells."""
