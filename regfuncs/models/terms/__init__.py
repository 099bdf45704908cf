"""What a model says about each of its terms."""
