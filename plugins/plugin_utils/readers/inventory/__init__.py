"""Ansible inventories and their values."""
