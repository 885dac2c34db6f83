"""Where the packages of RHEL, Fedora, Debian and SUSE keep the files of a helper node's servers."""

from __future__ import annotations

from typing import NamedTuple

HAPROXY, NGINX, BIND, DNSMASQ, DHCPD, APACHE = "haproxy", "nginx", "named", "dnsmasq", "dhcpd", "httpd"


class Server(NamedTuple):
    main_files: tuple[str, ...]
    programs: str  # as ps shows them
    file_flag: str  # that names another main file
    parts: tuple[str, ...] = ()  # folders beside the main file, which its service loads without an include


SERVERS = {
    HAPROXY: Server(("/etc/haproxy/haproxy.cfg",), "haproxy", "-f", ("conf.d", "haproxy.d")),
    NGINX: Server(("/etc/nginx/nginx.conf",), "nginx:", "-c"),
    BIND: Server(("/etc/named.conf", "/etc/bind/named.conf"), "named(?:-pkcs11|-sdb)?", "-c"),
    DNSMASQ: Server(("/etc/dnsmasq.conf", "/etc/NetworkManager/dnsmasq.conf"), "dnsmasq", "-C", ("dnsmasq.d",)),
    DHCPD: Server(("/etc/dhcp/dhcpd.conf", "/etc/dhcpd.conf"), "dhcpd", "-cf"),
    APACHE: Server(
        ("/etc/httpd/conf/httpd.conf", "/etc/apache2/apache2.conf", "/etc/apache2/httpd.conf"), "httpd|apache2", "-f"
    ),
}
FOLDERS = {  # in which admins put files for the main file to load
    HAPROXY: ("/etc/haproxy",),
    NGINX: ("/etc/nginx",),
    BIND: ("/var/named", "/etc/named", "/etc/bind"),
    DNSMASQ: ("/etc/dnsmasq.d",),
}
UNREAD_FILES = ("/etc/kea/kea-dhcp4.conf", "/etc/kea/kea-dhcp6.conf", "/etc/dhcp/dhcpd6.conf")  # no check reads them
TFTP_ROOTS = ("/var/lib/tftpboot", "/tftpboot", "/srv/tftp", "/srv/tftpboot")
WEB_ROOTS = ("/var/www/html", "/usr/share/nginx/html", "/srv/www/htdocs")
WEB_ASSETS = ("/usr/share/httpd/", "/usr/share/apache2/", "/usr/share/doc/")  # icons and manuals, which packages serve
NGINX_PREFIX = "/usr/share/nginx"  # where a relative root starts
NGINX_USERS = ("nginx", "nobody")  # without a `user` directive; which one is compiled in
