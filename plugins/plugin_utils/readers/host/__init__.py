"""A host's files and the output of its commands."""
