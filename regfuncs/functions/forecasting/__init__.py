"""The function and the report that forecast a time series."""
