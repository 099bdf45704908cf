"""Model text and columns become a design that can be replayed on new rows."""
