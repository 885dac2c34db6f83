"""The load balancer: its pools and access rules."""
