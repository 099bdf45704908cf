"""The functions and the report that compare models."""
