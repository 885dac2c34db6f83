"""Ways to write, or to break, the example's files. The lab checks each verdict against the real program."""

import base64
import gzip
import json
from typing import Any, NamedTuple

from tests.rules.site_changes import DHCP, HAPROXY, REVERSE, ZONE
from tests.support.installer_output import DOMAIN
from tests.support.site4 import FILES, append, both, edit, given, put


class Variant(NamedTuple):
    check: str
    change: Any
    cause: str = ""  # empty if the program accepts the file
    status: str = "fail"


def nginx(old, new):
    return both(given(lb_config="nginx.conf"), edit("nginx.conf", old, new, 1))


def dnsmasq(*lines):
    return both(given(dns_files="dnsmasq.conf"), append("dnsmasq.conf", *lines))


def masq_dhcp(*lines):
    return both(dnsmasq(*lines), given(boot_files=["pxelinux.cfg", "dnsmasq.conf"]))


def ignition(*files, version="3.2.0", **parts):
    return put(
        "install/extra.ign", json.dumps({"ignition": {"version": version}, "storage": {"files": files}, **parts})
    )


def file(source, path="/a", **contents):
    return {"path": path, "contents": {"source": source, **contents}}


PACKED = "data:;base64," + base64.b64encode(gzip.compress(b"text", mtime=0)).decode()

# fmt: off
VARIANTS = [
    Variant("lb.file", edit(HAPROXY, "\n", "\r\n")),
    Variant("lb.file", edit(HAPROXY, "  ", "\t")),
    Variant("lb.file", edit(HAPROXY, "bind *:6443", "bind :::6443 v4v6  # both families")),
    Variant("lb.file", append(HAPROXY, "frontend more", "bind :9000", "use_backend later if { dst_port 9000 }", "backend later", "server a 192.0.2.9:1")),
    Variant("lb.file", put(HAPROXY, "\ufeff" + FILES[HAPROXY]), "byte order mark"),
    Variant("lb.file", put(HAPROXY, FILES[HAPROXY].rstrip()), "no newline", "warn"),
    Variant("lb.file", both(edit(HAPROXY, " verify none", ""), edit(HAPROXY, "global", "global\n  ssl-server-verify none"))),
    Variant("lb.file", append(HAPROXY, "frontend more", "bind :9000", "default_backend nowhere"), "nowhere"),
    Variant("lb.file", append(HAPROXY, "listen api", "bind :9000"), "api"),
    Variant("lb.file", edit(HAPROXY, "server master1", "server master0"), "master0"),
    Variant("lb.file", edit(HAPROXY, "server master1 ", "server "), "server"),
    Variant("lb.file", edit(HAPROXY, "server master1", "sever master1"), "sever"),
    Variant("lb.file", edit(HAPROXY, "*:6443", "*"), "port"),
    Variant("lb.file", edit(HAPROXY, "mode tcp", "mode tpc"), "mode"),
    Variant("lb.file", edit(HAPROXY, " verify none", ""), "verify"),
    Variant("lb.file", edit(HAPROXY, "192.0.2.22:6443", "192.0.2.22:64430000"), "port"),
    Variant("lb.file", append(HAPROXY, "frontend more", "mode http", "bind :9000", "default_backend plain", "backend plain", "server a 192.0.2.9:1"), "mode"),
    Variant("lb.file", nginx("\n", "\r\n")),
    Variant("lb.file", nginx("listen 6443;", 'listen "0.0.0.0:6443"; # a } in a comment')),
    Variant("lb.file", nginx("stream {", "stream {\n  log_format stream '$remote_addr'\n    ' $status';")),
    Variant("lb.file", nginx("stream {", "http { server { listen 0.0.0.0; listen [::]; } }\nstream {")),
    Variant("lb.file", nginx("stream {", "http { server { listen 80800; } }\nstream {"), "port"),
    Variant("lb.file", nginx("listen 6443;", "listen 6443"), "semicolon"),
    Variant("lb.file", nginx("  }\n", ""), "}"),
    Variant("lb.file", nginx("proxy_pass api", "proxy_pass nowhere"), "nowhere"),
    Variant("lb.file", nginx("192.0.2.20:6443", "192.0.2.20"), "port"),
    Variant("lb.file", nginx("listen 443", "listen 6443"), "6443"),
    Variant("lb.file", nginx("upstream config", "upstream api"), "api"),
    Variant("dns.file", both(edit(ZONE, "\n", "\r\n"), edit(ZONE, "api", "API"), edit(ZONE, " IN A ", "\t1h in a\t"))),
    Variant("dns.file", append(ZONE, "$GENERATE 3-5 worker$ A 192.0.2.${40}", "$ORIGIN sub", "a A 192.0.2.7", " AAAA 2001:db8::7", "b CNAME a")),
    Variant("dns.file", both(append(ZONE, "$INCLUDE more.zone"), put("more.zone", "mirror IN A 192.0.2.8\n"))),
    Variant("dns.file", append(ZONE, "a.b.apps A 192.0.2.7", "*.w CNAME api", 'note TXT "a ; b ( c"')),
    Variant("dns.file", append(ZONE, "sub NS ns.elsewhere.test.")),
    Variant("dns.file", put(ZONE, "\ufeff" + FILES[ZONE]), "byte order mark"),
    Variant("dns.file", append(ZONE, "api IN CNAME helper"), "CNAME"),
    Variant("dns.file", append(ZONE, "# a comment"), "forward.zone"),
    Variant("dns.file", append(ZONE, "bad_name IN A 192.0.2.7"), "bad_name"),
    Variant("dns.file", edit(ZONE, "@ IN NS", ";"), "NS"),
    Variant("dns.file", edit(ZONE, "helper IN A", "other IN A"), "helper"),
    Variant("dns.file", edit(ZONE, " 1 3600", " ( 1 3600"), "forward.zone"),
    Variant("dns.file", edit(REVERSE, "IN PTR master1", "IN PRT master1"), "reverse.zone"),
    Variant("dns.file", dnsmasq(f"cname=mirror.{DOMAIN},api.{DOMAIN}", f"srv-host=_etcd-server-ssl._tcp.{DOMAIN},master0.{DOMAIN},2380,0,10")),
    Variant("dns.file", dnsmasq(f"address=/*.w.{DOMAIN}/192.0.2.7", f"address=/.x.{DOMAIN}/y.{DOMAIN}/192.0.2.8", f"ptr-record=8.2.0.192.in-addr.arpa,y.{DOMAIN}")),
    Variant("dns.file", both(dnsmasq("addn-hosts=more.hosts", "expand-hosts", f"domain={DOMAIN}"), put("more.hosts", "192.0.2.7 mirror alias\n"))),
    Variant("dns.file", dnsmasq(f"host-record=a.{DOMAIN},b.{DOMAIN},192.0.2.7,2001:db8::7 # both")),
    Variant("dns.file", dnsmasq("naptr-record=example.test,1,1,a,b,c")),
    Variant("dns.file", dnsmasq(f"adress=/a.{DOMAIN}/192.0.2.7"), "Write address="),
    Variant("dns.file", dnsmasq(f"address=/a.{DOMAIN}/192.0.2.777"), "dnsmasq.conf"),
    Variant("dns.file", dnsmasq(f"auth-server=ns.{DOMAIN}", f"auth-zone=w.{DOMAIN}", f"host-record=in.w.{DOMAIN},192.0.2.7", f"cname=*.apps.w.{DOMAIN},in.w.{DOMAIN}")),
    Variant("dns.file", dnsmasq(f"cname=*.w.{DOMAIN},api.{DOMAIN}")),
    Variant("dns.file", dnsmasq("server=192.0.2.9#5353", "server=/other.test/#", "listen-address=127.0.0.1, 192.0.2.5", "log-queries # all")),
    Variant("dns.file", dnsmasq("listen-address=192.0.2.5/24"), "listen-address"),
    Variant("dns.file", dnsmasq("bind-interfaces=eth0"), "takes no value"),
    Variant("dns.file", dnsmasq("interface eth0"), "interface=VALUE"),
    Variant("dns.file", dnsmasq("cache-size=lots"), "number"),
    Variant("dns.file", dnsmasq(f"cname=a.{DOMAIN}"), "cname"),
    Variant("dns.file", dnsmasq("nameserver=192.0.2.9"), "refuses", "warn"),
    Variant("boot.file", masq_dhcp("dhcp-host=52:54:00:*:*:*,set:vm", "dhcp-host=id:00:03:aa,[2001:db8::40],a_b,12h", "dhcp-host=52-54-00-00-00-40,192.0.2.40,infinite")),
    Variant("boot.file", masq_dhcp("dhcp-range=eth0,192.0.2.100,192.0.2.199,255.255.255.0,192.0.2.255,12h", "dhcp-range=::100,::1ff,constructor:eth0,ra-names")),
    Variant("boot.file", masq_dhcp("dhcp-option=3", "dhcp-option=option:Router,192.0.2.1", 'dhcp-option=252,"a # b"', "dhcp-option=vendor:PXEClient,6,2b", 'pxe-service=x86PC,"Install, now",pxelinux')),
    Variant("boot.file", masq_dhcp("dhcp-host=52:54:00:00:00:4O,192.0.2.40,a"), "bad hex constant"),
    Variant("boot.file", masq_dhcp("dhcp-host=52:54:00:00:00:40 192.0.2.40"), "bad hex constant"),
    Variant("boot.file", masq_dhcp("dhcp-host=52:54:00:00:00:40,192.0.2.40,<name>"), "bad DHCP host name"),
    Variant("boot.file", masq_dhcp("dhcp-host=a,192.0.2.40", "dhcp-host=b,192.0.2.40"), "reserved twice"),
    Variant("boot.file", masq_dhcp("dhcp-range=192.0.2.100-192.0.2.199"), "dhcp-range"),
    Variant("boot.file", masq_dhcp("dhcp-range=192.0.2.100,192.0.3.199,255.255.255.0"), "dhcp-range"),
    Variant("boot.file", masq_dhcp("dhcp-range=192.0.2.100,192.0.2.199,12hours"), "dhcp-range"),
    Variant("boot.file", masq_dhcp("dhcp-option=option:gateway,192.0.2.1"), "bad dhcp-option"),
    Variant("boot.file", masq_dhcp("dhcp-option=option:ntp-server,pool.example.test"), "not an IP address"),
    Variant("boot.file", masq_dhcp('pxe-service=x86_64,"Install",pxelinux'), "pxe-service"),
    Variant("boot.file", both(edit(DHCP, "\n", "\r\n"), edit(DHCP, "host ", "HOST "))),
    Variant("boot.file", append(DHCP, "option menu code 200 = { unsigned integer 16, text };", "option hops code 201=array of {", "ip-address, ip-address };")),
    Variant("boot.file", append(DHCP, "ddns-hostname = pick (", 'option host-name, "a");')),
    Variant("boot.file", edit(DHCP, "52:54:00:00:00:22", "52-54-00-00-00-22"), "MAC"),
    Variant("boot.file", edit(DHCP, "00:22;", "00:22"), "semicolon"),
    Variant("boot.file", edit(DHCP, "00:22;", "00:2g;"), "MAC"),
    Variant("boot.file", edit(DHCP, "subnet 192.0.2.0", "subnet 192.0.2.1"), "netmask"),
    Variant("boot.file", edit(DHCP, "}\n\n", "\n"), "}"),
    Variant("ignition.file", ignition(file("data:,a%20b"), file(PACKED, "/b", compression="gzip"), {"path": "/c", "append": [{"source": "data:,x"}]})),
    Variant("ignition.file", put("install/extra.ign", '{"ignition": {"version": "3.1.0", "config": {"replace": {"source": "http://192.0.2.5/a.ign"}}}}')),
    Variant("ignition.file", put("install/extra.ign", '{"ignition": {"version": "3.2.0"},}'), "not JSON"),
    Variant("ignition.file", put("install/extra.ign", "variant: openshift\n"), "not JSON"),
    Variant("ignition.file", put("install/extra.ign", '\ufeff{"ignition": {"version": "3.2.0"}}'), "byte order mark"),
    Variant("ignition.file", ignition(version="3.2"), "version"),
    Variant("ignition.file", ignition(file("data:,a", "relative")), "path"),
    Variant("ignition.file", ignition(file("data:,a"), file("data:,b")), "twice"),
    Variant("ignition.file", ignition(file("data:;base64,@@@")), "decoded"),
    Variant("ignition.file", ignition(file("ftp://192.0.2.5/a")), "URL"),
    Variant("ignition.file", ignition(file("data:,a", compression="xz")), "compression"),
    Variant("ignition.file", ignition({"path": "/a", "mode": "0644"}), "mode"),
    Variant("ignition.file", ignition(systemd={"units": [{"name": "unit"}]}), "unit"),
]
# fmt: on
