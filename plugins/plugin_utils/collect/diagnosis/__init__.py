"""Collecting the evidence of a failed install."""
