"""A typed curve, and the readings that are read back from one."""
