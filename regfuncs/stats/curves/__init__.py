"""Curves that are not linear in their parameters: fitting them, and reading them backwards."""
