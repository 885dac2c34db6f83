"""Boot menus, DHCP and downloads."""
