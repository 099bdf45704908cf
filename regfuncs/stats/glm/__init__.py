"""Logistic and Poisson regression, by maximum likelihood."""
