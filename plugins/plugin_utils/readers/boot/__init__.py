"""Network boot: DHCP, boot menus and web servers."""
