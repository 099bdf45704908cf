"""The functions and the report of one model."""
