"""The configuration of HAProxy and nginx."""
