"""The order of rows in time, and the columns that are made from it."""
