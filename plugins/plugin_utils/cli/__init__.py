"""The `shiftready` command."""
