"""Installs the add-in, and checks the installation."""
