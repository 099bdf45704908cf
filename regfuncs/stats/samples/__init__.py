"""Statistics of samples and series, for the ToolPak's tools."""
