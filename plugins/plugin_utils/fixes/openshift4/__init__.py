"""Fixes for a site of OpenShift 4."""
