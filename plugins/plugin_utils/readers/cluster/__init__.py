"""Kubeconfigs and API objects."""
