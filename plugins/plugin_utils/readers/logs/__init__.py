"""Readers that turn logs and pasted output into facts."""
