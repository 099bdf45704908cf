"""A least-squares fit, and the inference and checks that follow from it."""
