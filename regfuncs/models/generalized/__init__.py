"""Logistic and Poisson models, and what only they have."""
