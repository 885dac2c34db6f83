"""Checks on machines that are up, for OpenShift 3 and 4 alike."""
