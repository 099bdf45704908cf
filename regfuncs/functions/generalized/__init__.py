"""Logistic and Poisson regression: the summary and the report."""
