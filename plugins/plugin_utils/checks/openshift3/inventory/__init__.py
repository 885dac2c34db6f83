"""Checks that need only the inventory."""
