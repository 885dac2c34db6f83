"""Source rules, and what each does with master0. The unit tests ask lb.access, and the lab asks the real program."""

from typing import Any, NamedTuple

from tests.support.installer_output import DOMAIN
from tests.support.site4 import append, both, edit, given, put

HAPROXY, NGINX = "haproxy.cfg", "nginx.conf"
NODES, OTHERS = "192.0.2.16/28 192.0.2.32", "10.0.0.0/8"
REJECT, CONTENT, DELAY = "tcp-request connection reject", "tcp-request content", "tcp-request inspect-delay 1s"


class Case(NamedTuple):
    name: str
    is_let_in: bool
    change: Any
    port: int = 22623


def lines(*each):
    return "".join(f"  {line}\n" for line in each)


def listen(*rules, port=22623):
    return edit(HAPROXY, f"bind *:{port}\n", f"bind *:{port}\n{lines(*rules)}")


def split(front, back=(), defaults=""):
    """A frontend, and the backends `nodes` and `nobody`."""
    head = f"frontend config {defaults}\n  bind *:22623\n{lines(*front)}backend nobody\nbackend nodes\n{lines(*back)}"
    return edit(HAPROXY, "listen machine-config\n  bind *:22623\n", head)


def in_defaults(*rules):
    named = f"defaults guarded\n{lines('mode tcp', 'timeout client 1m', *rules)}\ndefaults\n"
    return edit(HAPROXY, "defaults\n", named)


def nginx(*rules, shared=()):
    return both(
        given(lb_config=NGINX),
        edit(NGINX, "listen 22623;\n", f"listen 22623;\n{lines(*rules)}"),
        edit(NGINX, "stream {\n", f"stream {{\n{lines(*shared)}"),
    )


def listed(text):
    return both(put("nodes.lst", text), listen(f"{REJECT} if !{{ src -f nodes.lst }}"))


TO_NODES = "default_backend nodes"
OTHER_CLUSTER = append(HAPROXY, "backend other", "  server master0 192.0.2.121:22623")

# fmt: off
CASES = [
    Case("nodes only", True, listen(f"acl nodes src {NODES}", f"{REJECT} if !nodes")),
    Case("others only", False, listen(f"acl nodes src {OTHERS} 127.0.0.1 192.0.2.5", f"{REJECT} if ! nodes")),
    Case("unless", False, listen(f"{REJECT} unless {{ src {OTHERS} }}")),
    Case("negated twice", True, listen(f"{REJECT} if !!{{ src {OTHERS} }}")),
    Case("one node", False, listen(f"{REJECT} if {{ src 192.0.2.21 }}")),
    Case("dotted mask", True, listen(f"{REJECT} unless {{ src 192.0.2.7/255.255.255.0 }}")),
    Case("ACL goes on after its use", True, listen(f"acl ok src {OTHERS}", f"{REJECT} if !ok", f"acl ok src {NODES}")),
    Case("or", True, listen(f"{REJECT} unless LOCALHOST or {{ src {NODES} }}")),
    Case("and before or", False, listen(f"{REJECT} if FALSE LOCALHOST || TRUE {{ src {NODES} }}")),
    Case("and", True, listen(f"{REJECT} if !LOCALHOST !{{ src {NODES} }}")),
    Case("accept first", True, listen(f"tcp-request connection accept if {{ src {NODES} }}", REJECT)),
    Case("accept too late", False, listen(REJECT, f"tcp-request connection accept if {{ src {NODES} }}")),
    Case("accept ends one stage only", False, listen("tcp-request connection accept", "tcp-request session reject if !LOCALHOST")),
    Case("silent drop", False, listen(f"{CONTENT} silent-drop unless LOCALHOST")),
    Case("TLS only", True, listen(DELAY, f"{CONTENT} accept if {{ req.ssl_hello_type 1 }}", f"{CONTENT} reject")),
    Case("TLS before the rule", True, listen(DELAY, f"{CONTENT} accept if {{ req_ssl_hello_type 1 }}", f"{CONTENT} reject if !LOCALHOST")),
    Case("internal name", False, listen(DELAY, f"{CONTENT} reject if {{ req.ssl_sni -i -m beg api-int. }} !LOCALHOST")),
    Case("outer name", True, listen(DELAY, f"{CONTENT} reject if {{ req.ssl_sni -i api.{DOMAIN} }} !LOCALHOST")),
    Case("this port", False, listen(f"{REJECT} if {{ dst_port 22000:23000 }} !LOCALHOST")),
    Case("another port", True, listen(f"{REJECT} if {{ dst_port 6443 }} !LOCALHOST")),
    Case("another address", True, listen(f"{REJECT} if {{ dst 192.0.2.6 }}")),
    Case("IPv6 network", False, listen(f"{REJECT} unless {{ src 2001:db8::/32 }}")),
    Case("all of IPv6", True, listen(f"{REJECT} unless {{ src ::/0 }}")),
    Case("mapped network", True, listen(f"{REJECT} unless {{ src ::ffff:192.0.2.0/120 }}")),
    Case("rate limit", True, listen("stick-table type ip size 1k store conn_cur", f"{REJECT} if {{ src_conn_cur ge 99 }}")),
    Case("list", True, listed("# nodes\n\n  192.0.2.0/24\n")),
    Case("list of others", False, listed("# 192.0.2.0/24\n10.0.0.0/8\n")),
    Case("HTTP rule in mode tcp", True, listen("http-request deny unless LOCALHOST", port=80), 80),
    Case("HTTP rule", False, listen("mode http", "http-request deny deny_status 403 unless LOCALHOST", port=80), 80),
    Case("HTTP path", True, listen("mode http", "http-request deny if { path_beg /admin }", port=80), 80),
    Case("backend rule", False, split([TO_NODES], [f"{CONTENT} reject unless LOCALHOST"])),
    Case("backend admits", True, split([TO_NODES], [f"{CONTENT} reject unless {{ src {NODES} }}"])),
    Case("routed", True, split([f"use_backend nodes if {{ src {NODES} }}", "default_backend nobody"])),
    Case("routed away", False, split([f"use_backend nobody unless {{ src {OTHERS} }}", TO_NODES])),
    Case("others routed away", True, split([f"use_backend nobody unless {{ src {NODES} }}", TO_NODES])),
    Case("no route", False, split([f"use_backend nodes if {{ src {OTHERS} }}"])),
    Case("routed by port", True, both(split(["use_backend other if { dst_port 8443 }", "use_backend nodes if { dst_port 22623 }", "default_backend nobody"]), OTHER_CLUSTER)),
    Case("routed by address", True, both(split(["use_backend nodes if { dst 192.0.2.5 }", "default_backend other"]), OTHER_CLUSTER)),
    Case("two clusters", True, both(split(["use_backend other if { src 192.0.2.112/28 }", TO_NODES]), OTHER_CLUSTER)),
    Case("wrong cluster", False, both(split(["use_backend other if { src 192.0.2.21 }", TO_NODES]), OTHER_CLUSTER)),
    Case("defaults", False, both(in_defaults(f"{CONTENT} reject unless LOCALHOST"), split([TO_NODES], defaults="from guarded"))),
    Case("defaults come first", True, both(in_defaults(f"acl ok src {NODES}", "tcp-request connection accept if ok"), split([REJECT, TO_NODES], defaults="from guarded"))),
    Case("loopback interface", False, edit(HAPROXY, "*:22623", "*:22623 interface lo")),
    Case("nginx admits", True, nginx("allow 192.0.2.0/24;", "deny all;")),
    Case("nginx refuses", False, nginx("allow 127.0.0.1;", "allow 192.0.2.5;", "deny all;")),
    Case("nginx order", False, nginx("deny 192.0.2.21;", "allow 192.0.2.0/24;")),
    Case("nginx allows only", True, nginx(f"allow {OTHERS};")),
    Case("nginx inherits", False, nginx(shared=[f"allow {OTHERS};", "deny all;"])),
    Case("nginx does not inherit", False, nginx("deny all;", shared=["allow all;"])),
    Case("nginx and IPv6", False, nginx("allow ::/0;", "deny all;")),
]
# fmt: on
