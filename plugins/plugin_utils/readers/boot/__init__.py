"""What a machine boots from: DHCP, boot menus and the web server."""
