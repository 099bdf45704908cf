"""The Analysis ToolPak's tools other than Regression."""
