"""A file becomes cells, and one finder picks the table."""
