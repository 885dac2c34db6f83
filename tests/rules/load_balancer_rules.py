"""Faults and healthy look-alikes for the load balancer, on OpenShift 4."""

from tests.rules import running_rules
from tests.rules.site_changes import (
    BY_MAP,
    BY_NAME,
    COMPACT,
    HAPROXY,
    MASTER0_API,
    MASTERS_ROUTE,
    NGINX,
    NO_WORKERS,
    OWN,
    SECOND,
    ZERO_WORKERS,
    ZONE,
    Rule,
    closed,
    schedulable,
)
from tests.support.fake_site import network, on_helper
from tests.support.installer_output import DOMAIN, certificate
from tests.support.site4 import (
    HELPER,
    append,
    both,
    edit,
    given,
    put,
    without,
)

ONLY_LOCAL = edit(HAPROXY, "bind *:22623\n", "bind *:22623\n  tcp-request connection reject unless LOCALHOST\n")
ONLY_NODES = both(ONLY_LOCAL, edit(HAPROXY, "LOCALHOST", "{ src 192.0.2.16/28 192.0.2.32 }"))
WORKER_IN_API = edit(HAPROXY, MASTER0_API, f"{MASTER0_API}\n  server worker0 192.0.2.31:6443 check")
ALONE = given(install_dir="", dns_files=[], boot_files=[])
ON_IPV6 = edit(ZONE, "IN A 192.0.2.5", "IN AAAA 2001:db8::5")
PROXY_ONLY = edit(HAPROXY, "*:22623", "*:22623 accept-proxy")
NO_GLOBAL = edit(HAPROXY, "global", "defaults")
NO_MASTER = without(HAPROXY, "master1", ":22623")


def copied(*names):
    return lambda plan: plan.files.update(dict.fromkeys(names, plan.files[HAPROXY]))


def in_folder(*changes):
    """The changes are made to the live file, after a copy was put beside it."""
    return both(copied("lb/haproxy.cfg_2024"), *changes, copied("lb/haproxy.cfg"), given(lb_config="lb"))


def old_copy_lacks_it(plan):
    whole = plan.files[HAPROXY]
    both(NO_MASTER, copied("lb/2024.cfg"), put("lb/haproxy.cfg", whole), given(lb_config="lb"))(plan)


def pair(*changes):
    return both(copied("standby.cfg"), *changes, given(lb_config=[HAPROXY, "standby.cfg"]))


# fmt: off

def by_sni(pattern, more=""):
    """Port 6443 is shared with another cluster."""
    lab = "backend lab\n  server master0 198.51.100.21:6443 check\n"
    rules = f"  use_backend api if {{ req.ssl_sni {pattern} }}\n  use_backend lab if {{ req.ssl_sni -m end .lab.example.test }}\n"
    start = "frontend shared\n  bind *:6443\n  tcp-request inspect-delay 5s\n  tcp-request content accept if { req.ssl_hello_type 1 }\n"
    return edit(HAPROXY, "listen api\n  bind *:6443\n", f"{start}{rules}  {more}\n{lab}backend api\n")


RULES = [
    *running_rules.RULES,
    Rule("lb.file", "fail", "no such file", given(lb_config="haproxy.conf"), NGINX),
    Rule("lb.file", "fail", "carriage return", edit(HAPROXY, "\n", "\r")),
    Rule("lb.listener", "fail", 22623, edit(HAPROXY, "*:22623", "*:22632"), edit(HAPROXY, "*:22623", ":22623-22624")),
    Rule("lb.listener", "fail", 443, both(NGINX, edit("nginx.conf", "listen 443", "listen 8443")), NGINX),
    Rule("lb.listener", "unknown", "redirect", both(edit(HAPROXY, "*:443", "*:8443"), network())),
    Rule("lb.file", "fail", "placeholder", edit(HAPROXY, "192.0.2.22:", "<master 1>:")),
    Rule("lb.control_plane_pool", "unknown", "not known whether", both(NGINX, ALONE, without("nginx.conf", "192.0.2.22:"), without("nginx.conf", "192.0.2.23:")), both(NGINX, ALONE)),
    Rule("lb.listener", "unknown", "another load balancer", both(edit(HAPROXY, "*:443", "*:1443"), edit(HAPROXY, "*:80", "*:180"), edit(ZONE, "apps IN A 192.0.2.5", "apps IN A 192.0.2.6"))),
    Rule("lb.bind", "fail", SECOND, edit(HAPROXY, "*:22623", f"{SECOND}:22623"), edit(HAPROXY, "*:", f"{HELPER}:")),
    Rule("lb.bind", "fail", "127.0.0.1", edit(HAPROXY, "*:6443", "127.0.0.1:6443")),
    Rule("lb.bind", "warn", "NAT", edit(HAPROXY, "*:", "10.9.0.4:"), both(edit(HAPROXY, "*:", "10.9.0.4:"), network())),
    Rule("lb.bind", "warn", "api-int", edit(ZONE, "api-int IN A 192.0.2.5", "api-int IN A 192.0.2.50"), edit(ZONE, "api-int IN A 192.0.2.5", "api-int IN A 10.9.0.5")),
    Rule("lb.bind", "unknown", "variable", edit(HAPROXY, "*:6443", "${VIP}:6443"), edit(HAPROXY, "*:6443", f"api.{DOMAIN}:6443")),
    Rule("lb.bind", "fail", "PROXY", edit(HAPROXY, "*:6443", f"{HELPER}:6443 accept-proxy")),
    Rule("lb.bind", "fail", HELPER, edit(HAPROXY, "*:6443", ":::6443 v6only"), edit(HAPROXY, "*:6443", ":::6443")),
    Rule("lb.bind", "fail", "2001:db8::5", ON_IPV6, both(ON_IPV6, edit(HAPROXY, "*:", ":::"))),
    Rule("lb.bind", "fail", "PROXY", both(PROXY_ONLY, on_helper()), on_helper()),
    Rule("lb.bind", "warn", "PROXY", both(PROXY_ONLY, network()), network()),
    Rule("lb.control_plane_pool", "fail", "master1", in_folder(NO_MASTER), old_copy_lacks_it),
    Rule("lb.control_plane_pool", "fail", "master1", pair(NO_MASTER), pair()),
    Rule("lb.control_plane_pool", "fail", "master1", both(NO_GLOBAL, pair(NO_MASTER)), both(NO_GLOBAL, pair())),
    Rule("lb.listener", "fail", 22623, pair(edit(HAPROXY, "*:22623", "*:22632")), pair()),
    Rule("lb.access", "fail", "master0", ONLY_LOCAL, ONLY_NODES),
    Rule("lb.access", "unknown", "address is known", both(ONLY_NODES, BY_NAME, given(dns_files=[], boot_files=[])), ONLY_NODES),
    Rule("lb.access", "unknown", "shiftready_lb_config", both(given(lb_config=[]), on_helper()), on_helper()),
    Rule("lb.access", "unknown", "map", BY_MAP),
    Rule("lb.server_name", "fail", f"api-int.{DOMAIN}", by_sni(f"-i api.{DOMAIN}"), by_sni(f"-m end .{DOMAIN}")),
    Rule("lb.server_name", "fail", f"api-int.{DOMAIN}", by_sni(f"-i api.{DOMAIN}", "default_backend lab"), by_sni(f"-i api.{DOMAIN}", "default_backend api")),
    Rule("lb.server_name", "unknown", f"api-int.{DOMAIN}", by_sni(f"-i api.{DOMAIN}", "use_backend api if { req.ssl_sni -m reg ^api }"), by_sni(f"-i api.{DOMAIN} api-int.{DOMAIN}")),
    Rule("lb.file", "fail", "not declared above", both(ONLY_LOCAL, edit(HAPROXY, "LOCALHOST", "nodes")), ONLY_LOCAL),
    Rule("lb.file", "fail", "without a name", edit(HAPROXY, "mode tcp", "mode tcp\n  tcp-request connection accept")),
    Rule("lb.control_plane_pool", "warn", "worker0", both(WORKER_IN_API, edit(HAPROXY, "31:6443 check", "31:6443")), WORKER_IN_API),
    Rule("lb.passthrough", "fail", "mode tcp", edit(HAPROXY, "mode tcp", "mode http"), edit(HAPROXY, "bind *:80", "bind *:80\n  mode http")),
    Rule("lb.passthrough", "fail", "terminates TLS", edit(HAPROXY, "*:6443", "*:6443 ssl crt /a.pem")),
    Rule("lb.passthrough", "fail", "second layer", edit(HAPROXY, "check-ssl", "ssl")),
    Rule("lb.passthrough", "fail", "PROXY", edit(HAPROXY, ":22623 check", ":22623 check send-proxy")),
    Rule("lb.control_plane_pool", "fail", "master1", without(HAPROXY, "master1", ":6443"), edit(HAPROXY, "192.0.2.22", f"master1.{DOMAIN}")),
    Rule("lb.control_plane_pool", "fail", "master2", edit(HAPROXY, "23:22623", "33:22623")),
    Rule("lb.control_plane_pool", "fail", "bootstrap", without(HAPROXY, "bootstrap", ":22623"), edit(HAPROXY, "20:22623 check", "20:22623 check backup")),
    Rule("lb.control_plane_pool", "fail", "bootstrap", both(without(HAPROXY, "bootstrap"), given(dns_files=[], boot_files=[])), both(without(HAPROXY, "bootstrap"), put("install/agent-config.yaml", ""))),
    Rule("lb.control_plane_pool", "fail", "2 of 3", both(without(HAPROXY, "master2"), given(dns_files=[], boot_files=[])), given(dns_files=[], boot_files=[])),
    Rule("lb.control_plane_pool", "unknown", "no file", both(given(lb_config=[]), network())),
    Rule("lb.ingress_pool", "fail", "empty", both(NO_WORKERS, ZERO_WORKERS), COMPACT),
    Rule("lb.ingress_pool", "fail", "only masters", both(without(HAPROXY, "worker"), MASTERS_ROUTE), MASTERS_ROUTE),
    Rule("lb.ingress_pool", "warn", "mastersSchedulable", both(ZERO_WORKERS, schedulable("true")), both(ZERO_WORKERS, schedulable("false"))),
    Rule("lb.ingress_pool", "warn", "worker1", without(HAPROXY, "worker1"), append(ZONE, "worker9 IN A 192.0.2.39")),
    Rule("lb.ingress_pool", "warn", "worker9", both(given(boot_files=[]), append(ZONE, "worker9 IN A 192.0.2.39"))),
    Rule("lb.member", "fail", "port 6443", edit(HAPROXY, ":22623 check", ":6443 check"), edit(HAPROXY, ":22623 check", " check port 22623")),
    Rule("lb.member", "fail", f"mastr1.{DOMAIN}", edit(HAPROXY, "192.0.2.22", f"mastr1.{DOMAIN}"), edit(HAPROXY, "192.0.2.22", "master1")),
    Rule("lb.member", "fail", "will not start", edit(HAPROXY, "192.0.2.22:6443", f"mastr1.{DOMAIN}:6443 init-addr last,libc")),
    Rule("lb.member", "fail", "sends nothing", edit(HAPROXY, "192.0.2.22:6443", f"mastr1.{DOMAIN}:6443 init-addr libc,none")),
    Rule("lb.health_check", "fail", "check-ssl", without(HAPROXY, "check-ssl"), both(without(HAPROXY, "check-ssl"), without(HAPROXY, "httpchk"))),
    Rule("lb.health_check", "fail", "/readyz", edit(HAPROXY, "/readyz", "/"), edit(HAPROXY, "/readyz", "/\n  http-check expect status 403")),
    Rule("lb.health_check", "warn", "no health check", edit(HAPROXY, ":22623 check", ":22623"), NGINX),
    Rule("lb.health_check", "warn", 8443, edit(HAPROXY, ":6443 check", ":6443 check port 8443"), edit(HAPROXY, ":443 check", ":443 check port 1936")),
    Rule("lb.file", "fail", "a second server", edit(HAPROXY, MASTER0_API, f"{MASTER0_API}\n  {MASTER0_API}"), edit(HAPROXY, MASTER0_API, f".if defined(QUICK)\n  {MASTER0_API} inter 1s\n.else\n  {MASTER0_API}\n.endif")),
    Rule("lb.file", "warn", "30 ms", edit(HAPROXY, "client 1m", "client 30"), edit(HAPROXY, "client 1m", "client 50000")),
    Rule("lb.unreachable", "fail", "refused", closed("refused", 22623), network()),
    Rule("lb.unreachable", "fail", "dropped", closed("dropped", 22623), network()),
    Rule("lb.unreachable", "warn", "outside", closed("dropped", 22623, source="203.0.113.9"), network(source="203.0.113.9")),
    Rule("lb.unreachable", "warn", "appliance", both(given(lb_config=[]), closed("refused", 6443, 22623, 443, 80)), network()),
    Rule("lb.ends_tls", "fail", "lb.example.test", both(given(lb_config=[]), network(shown={(HELPER, 6443): OWN})), network(shown={(HELPER, 6443): certificate("kube-apiserver-lb-signer")})),
    Rule("lb.ends_tls", "warn", "different one may be running", network(shown={(HELPER, 6443): OWN}), network(shown={(HELPER, 6443): OWN, ("192.0.2.20", 6443): OWN})),
    Rule("lb.ends_tls", "fail", "plain HTTP", network(shown={(HELPER, 443): "http"}), network(shown={(HELPER, 80): "http"})),
    Rule("lb.member", "unknown", f"master1.{DOMAIN}", both(BY_NAME, given(dns_files=[])), BY_NAME),
    Rule("lb.member", "unknown", "map", BY_MAP),
    Rule("lb.passthrough", "unknown", "map", BY_MAP),
    Rule("lb.health_check", "unknown", "map", BY_MAP),
]
# fmt: on
