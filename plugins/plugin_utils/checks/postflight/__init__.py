"""Checks of an installed cluster."""
