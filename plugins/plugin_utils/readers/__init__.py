"""Readers parse text into typed data. They do no I/O and check no requirements."""
