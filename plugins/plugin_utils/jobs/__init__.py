"""The use cases, from options to evidence to a report. Nothing here imports Ansible."""
