"""Access rules for a name server at 192.0.2.5/24 on eth0, with 203.0.113.5/24 on eth1. The lab checks each verdict."""

import re
from typing import NamedTuple

from tests.support.installer_output import DOMAIN

FORWARD = f'zone "{DOMAIN}" {{ type master; file "forward.zone"; }};'
ZONES = f'{FORWARD}\nzone "2.0.192.in-addr.arpa" {{ type master; file "reverse.zone"; }};'


class Case(NamedTuple):
    cause: str  # the option that turns the nodes away; empty if they are served
    parts: tuple


def case(cause, *parts):
    return Case(cause, parts)


def named_conf(options, before="", zones=ZONES):
    return f"{before}\noptions {{\n{options}\n}};\n{zones}\n"


def view(name, settings, zones=ZONES):
    return f'view "{name}" {{\n{settings}\n{zones}\n}};\n'


def zone_with(setting):
    return ZONES.replace("type master;", f"type master; {setting}", 1)


def apply_fix(text, fix):
    """As a reader of the report would."""
    statement, lines = re.search("`(.*)`", fix)[1], text.split("\n")
    if line := re.search(r"in place of the statement at line (\d+)", fix):
        lines[int(line[1]) - 1] = statement
        return "\n".join(lines)
    return text.replace("options {", f"options {{ {statement}", 1) if "options" in fix else f"{text}{statement}\n"


# The settings that RHEL's package comes with, and the cluster's zones.
PACKAGED_NAMED_CONF = named_conf(
    """\
    listen-on port 53 { 127.0.0.1; };
    listen-on-v6 port 53 { ::1; };
    directory "/var/named";
    allow-query     { localhost; };
    recursion yes;
    include "/etc/crypto-policies/back-ends/bind.config";""",
    zones=f'{ZONES}\ninclude "/etc/named.rfc1912.zones";\ninclude "/etc/named.root.key";',
)

# fmt: off
BIND = [
    case("", ""),
    case("listen-on", "listen-on port 53 { 127.0.0.1; };"),
    case("listen-on", "listen-on { 203.0.113.5; };"),
    case("listen-on", "listen-on port 5353 { any; };"),
    case("listen-on", "listen-on { !192.0.2.5; any; };"),
    case("port", "port 5353;"),
    case("", "listen-on { localhost; }; listen-on-v6 { none; };"),
    case("", "listen-on { none; }; listen-on { 192.0.2.0/24; };"),
    case("allow-query", "allow-query { localhost; };"),
    case("allow-query", "allow-query { };"),
    case("allow-query", "allow-query { !192.0.2.21; any; };"),
    case("allow-query", "allow-query { none; any; };"),
    case("", "allow-query { any; !192.0.2.21; };"),
    case("", "allow-query { localnets; };"),
    case("", 'allow-query { "Outer"; };', 'acl inner { 192.0.2/24; }; acl "outer" { localhost; inner; };'),
    case("allow-query", "allow-query { !nodes; any; };", "acl nodes { 192.0.2.0/24; };"),
    case("", "allow-query { !{ !192.0.2.0/24; any; }; any; };"),
    case("allow-query", "allow-query { key k; };", 'key k { algorithm hmac-sha256; secret "AAAA"; };'),
    case("allow-query-on", "allow-query-on { 127.0.0.1; };"),
    case("allow-query", "", "", zone_with("allow-query { localhost; };")),
    case("", "allow-query { any; };", "", zone_with("allow-query { localnets; };")),
    case("allow-query", "allow-query { localhost; };", "", zone_with("allow-query { any; };")),
    case("", "allow-query { localhost; }; allow-recursion { any; };", "", ZONES.replace("master;", "master; allow-query { any; };")),
    case("", "allow-query { a; any; };", "acl a { !192.0.2.21; };"),
    case("", "allow-query { { none; }; any; };"),
    case("blackhole", "blackhole { 192.0.2.16/28; };"),
    case("", "blackhole { !192.0.2.0/24; 192.0.0.0/16; };"),
    case("recursion", "recursion no;"),
    case("allow-recursion", "allow-recursion { localhost; };"),
    case("allow-query-cache", "allow-query-cache { localhost; };"),
    case("allow-query-cache", "allow-recursion { any; }; allow-query-cache { localhost; };"),
    case("allow-recursion", "allow-recursion { localhost; }; allow-query-cache { any; };"),
    case("allow-recursion-on", "allow-recursion-on { 127.0.0.1; };"),
    case("", "allow-query { any; }; allow-recursion { localnets; };"),
    case("", "allow-query { localhost; };", "", view("in", "allow-query { any; };")),
    case("", "recursion no;", "", view("in", "match-clients { localnets; }; recursion yes;") + view("out", "", "")),
    case("allow-query-cache", "allow-query-cache { localhost; };", "", view("in", "allow-query { any; };")),
    case("match-clients", "", "", view("in", "match-clients { 10/8; };")),
    case("match-clients", "", "", view("in", "match-clients { 10/8; };") + view("out", "recursion no;", "")),
    case("match-destinations", "", "", view("in", "match-destinations { 203.0.113.5; };")),
    case("view", "", "", view("out", "match-clients { any; };", "") + view("in", "match-clients { localnets; };")),
    case("", "", "", view("a", "match-clients { 10/8; };") + view("b", "", re.sub("type[^}]*", "in-view a; ", ZONES))),
]
DNSMASQ = [
    case(""),
    case("interface", "interface=lo"),
    case("interface", "interface=lo", "bind-interfaces"),
    case("interface", "interface=eth1", "bind-dynamic"),
    case("", "interface=eth1,eth0", "bind-interfaces"),
    case("", "interface=eth*"),
    case("", "interface=lo", "bind-interfaces", "listen-address=192.0.2.5"),
    case("listen-address", "listen-address=::1,127.0.0.1"),
    case("listen-address", "listen-address=203.0.113.5"),
    case("", "listen-address=127.0.0.1", "interface=eth0"),
    case("listen-address", "listen-address=0.0.0.0"),
    case("", "listen-address=0.0.0.0", "bind-interfaces"),
    case("except-interface", "except-interface=eth0"),
    case("except-interface", "interface=eth0", "except-interface=eth0"),
    case("", "except-interface=eth0", "listen-address=192.0.2.5"),
    case("", "except-interface=eth1"),
    case("", "local-service"),
    case("local-service", "local-service=host"),
    case("", "local-service=host", "interface=eth0"),
    case("port", "port=0"),
]
# fmt: on
