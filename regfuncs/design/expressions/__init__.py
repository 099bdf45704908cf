"""Arithmetic that users type. It may come from a stranger's workbook, so it is never run as Python."""
