"""Choosing among models: subsets, averages and cross-validation."""
