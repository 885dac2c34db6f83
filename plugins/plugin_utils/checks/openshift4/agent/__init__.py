"""Checks of agent-config.yaml and its NMState."""
