"""Booting the nodes: kernel arguments, DHCP, TFTP and downloads."""
