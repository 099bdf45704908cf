"""Descriptions of charts, for each kind of result. `regfuncs.report` draws them."""
