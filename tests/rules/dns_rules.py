"""Faults and healthy look-alikes for DNS and host names, on OpenShift 4."""

from tests.rules.dns_access_cases import ZONES, named_conf, view
from tests.rules.site_changes import (
    DHCP,
    DNSMASQ,
    ETCD,
    LISTED,
    NAMED_BY_DHCP,
    PRIVATE,
    REVERSE,
    SEARCHES,
    SECOND,
    STATIC,
    ZONE,
    Rule,
    config,
    everywhere,
    lacking,
    second_server,
    vips,
)
from tests.support.fake_site import RECORDS, network, on_helper
from tests.support.installer_output import DOMAIN
from tests.support.site4 import (
    FILES,
    HELPER,
    append,
    both,
    edit,
    given,
    put,
    without,
)


def named(*parts):
    return both(given(dns_files=["named.conf"]), put("named.conf", named_conf(*parts)))


def masq(*lines):
    return both(DNSMASQ, append("dnsmasq.conf", *lines))


def split_horizon(first_clients, outer, *, outer_first=False):
    """Two views, of which the second takes all other clients."""
    zones = [ZONES, ZONES.replace("forward", "outer")][:: -1 if outer_first else 1]
    views = view("first", f"match-clients {{ {first_clients}; }};", zones[0]) + view("rest", "", zones[1])
    return both(named("allow-query { any; };", "", views), put("outer.zone", outer))


NO_API_INT = "".join(line for line in FILES[ZONE].splitlines(keepends=True) if "api-int" not in line)
OLD_SRV = append(ZONE, f"_etcd-server-ssl._tcp.{DOMAIN} IN SRV 0 10 2380 etcd-0.{DOMAIN}.")

# fmt: off
RULES = [
    Rule("dns.file", "fail", "forward.zone", edit(ZONE, "192.0.2.22", "192.0.2.256"), DNSMASQ),
    Rule("dns.file", "warn", "outside the zone", append(ZONE, "printer. IN A 192.0.2.77"), append(ZONE, "printer IN A 192.0.2.77")),
    Rule("dns.access", "fail", "allow-query", named("allow-query { localhost; };"), named("allow-query { localhost; 192.0.2/24; };")),
    Rule("dns.access", "fail", "listen-on", named("listen-on port 53 { 127.0.0.1; };"), named("listen-on { 127.0.0.1; }; listen-on { 192.0.2.5; };")),
    Rule("dns.access", "fail", "quay.io", named("recursion no;"), named("recursion yes;")),
    Rule("dns.access", "fail", "listen-address", masq("listen-address=127.0.0.1"), masq("listen-address=127.0.0.1,192.0.2.5")),
    Rule("dns.access", "unknown", "interface", masq("interface=eth1"), masq("except-interface=lo")),
    Rule("dns.final_dot", "fail", f"master0.{DOMAIN}.{DOMAIN}", edit(ZONE, "master0", f"master0.{DOMAIN}"), edit(ZONE, "master0", f"master0.{DOMAIN}.")),
    Rule("dns.final_dot", "warn", "_etcd-server-ssl", both(ETCD, OLD_SRV), OLD_SRV),
    Rule("dns.file", "fail", "auth-server", masq("auth-zone=w.test"), masq("auth-zone=w.test", "auth-server=ns.w.test")),
    Rule("dns.entrance", "fail", "match-clients", both(split_horizon("localhost", NO_API_INT), on_helper()), both(split_horizon("localnets", NO_API_INT), on_helper())),
    Rule("dns.entrance", "fail", "outer.zone", split_horizon("!192.0.2.22; any", NO_API_INT), split_horizon("10/8", NO_API_INT, outer_first=True)),
    Rule("dns.final_dot", "fail", "in-addr.arpa", edit(REVERSE, f"master0.{DOMAIN}.", f"master0.{DOMAIN}")),
    Rule("dns.entrance", "fail", f"api-int.{DOMAIN}", without(ZONE, "api-int"), edit(ZONE, "api-int IN A 192.0.2.5", "api-int IN CNAME api")),
    Rule("dns.entrance", "fail", f"*.apps.{DOMAIN}", edit(ZONE, "*.apps", "apps"), DNSMASQ),
    Rule("dns.entrance", "fail", "ocp.exmple.test", config("example.test", "exmple.test")),
    Rule("dns.entrance", "fail", "NXDOMAIN", network(servers={HELPER: lacking("api")}), both(vips(HELPER, SECOND), without(ZONE, "api-int"))),
    Rule("dns.entrance", "fail", SECOND, second_server(lacking("api-int")), second_server(RECORDS)),
    Rule("dns.entrance", "warn", "next loaded", both(without(ZONE, "api-int"), network()), network()),
    Rule("dns.entrance", "warn", "shiftready_nameservers", both(given(boot_files=[]), network(servers={HELPER: {}})), network()),
    Rule("dns.entrance", "fail", f"api.{DOMAIN}", both(PRIVATE, without(ZONE, "api IN")), PRIVATE),
    Rule("dns.entrance", "unknown", f"api-int.{DOMAIN}", both(PRIVATE, given(dns_files=[]), network(servers={HELPER: {}})), both(PRIVATE, given(dns_files=[]), network())),
    Rule("dns.entrance_target", "fail", "bootstrap", edit(ZONE, "api-int IN A 192.0.2.5", "api-int IN A 192.0.2.20"), edit(ZONE, "helper IN", "infra-1 IN A 192.0.2.5\nhelper IN")),
    Rule("dns.entrance_target", "warn", "VIP", vips(HELPER, SECOND), both(vips(HELPER, SECOND), edit(ZONE, "apps IN A 192.0.2.5", "apps IN A 192.0.2.6"))),
    Rule("dns.routes", "fail", "oauth-openshift", append(ZONE, 'oauth-openshift.apps IN TXT "x"'), append(ZONE, "oauth-openshift.apps IN A 192.0.2.5")),
    Rule("dns.required_name", "fail", "mirror", given(names=[f"mirror.{DOMAIN}"]), given(names=[{"name": f"helper.{DOMAIN}", "address": HELPER}])),
    Rule("dns.catch_all", "fail", DOMAIN, append(ZONE, "* IN A 192.0.2.5"), append(ZONE, "*.other IN A 192.0.2.5")),
    Rule("dns.catch_all", "fail", "address=", both(DNSMASQ, edit("dnsmasq.conf", "/apps.ocp", "/ocp")), DNSMASQ),
    Rule("resolver.search_wildcard", "fail", "corp.test", both(SEARCHES, network(servers={HELPER: {**RECORDS, "*.corp.test": SECOND}})), both(SEARCHES, network())),
    Rule("dns.node_record", "fail", f"master1.{DOMAIN}", both(LISTED, without(ZONE, "master1")), LISTED),
    Rule("dns.node_record", "fail", "192.0.2.42", both(LISTED, edit(ZONE, "192.0.2.22", "192.0.2.42")), both(LISTED, append(ZONE, "master1 IN AAAA 2001:db8::22"))),
    Rule("dns.pointer", "warn", "192.0.2.22", without(REVERSE, "master1"), append(REVERSE, f"5 IN PTR api.{DOMAIN}.", f"5 IN PTR api-int.{DOMAIN}.")),
    Rule("dns.pointer", "warn", "several", append(REVERSE, f"21 IN PTR etcd-0.{DOMAIN}.")),
    Rule("dns.pointer", "warn", "resolves to 192.0.2.32", edit(REVERSE, "master1", "worker1")),
    Rule("dns.etcd", "fail", "0 of 3", given(version="4.3"), ETCD),
    Rule("dns.etcd", "fail", 2379, both(ETCD, edit(ZONE, "2380", "2379")), ETCD),
    Rule("dns.etcd", "fail", "etcd-2", both(ETCD, edit(ZONE, "etcd-2 IN A 192.0.2.23", "etcd-2 IN A 192.0.2.20")), ETCD),
    Rule("dns.server", "fail", "timeout", second_server("dropped"), second_server(RECORDS)),
    Rule("dns.server", "fail", "SERVFAIL", second_server("SERVFAIL"), network()),
    Rule("dns.server", "fail", "allow-query", second_server("REFUSED"), network()),
    Rule("dns.server", "unknown", "metadata", second_server("metadata"), network()),
    Rule("dns.servers_disagree", "fail", "split DNS", second_server(everywhere("api-int", "192.0.2.99")), second_server({**RECORDS, "other.test": SECOND})),
    Rule("dns.differs_from_files", "warn", "worker1", network(servers={HELPER: everywhere("worker1", "192.0.2.99")}), network()),
    Rule("resolver.loopback", "fail", "127.0.0.1", edit(DHCP, "servers 192.0.2.5", "servers 127.0.0.1")),
    Rule("resolver.installer_host", "warn", "/etc/hosts", network(own_lookup=["192.0.2.99"]), network()),
    Rule("hostname.localhost", "fail", "master1", without(REVERSE, "master1"), both(without(REVERSE, "master1"), NAMED_BY_DHCP)),
    Rule("hostname.localhost", "fail", "localhost", edit(REVERSE, f"master1.{DOMAIN}", "localhost"), without(REVERSE, "bootstrap")),
    Rule("hostname.duplicate", "fail", "master0", edit(REVERSE, "master1", "master0"), both(edit(REVERSE, "master1", "master0"), STATIC)),
    Rule("hostname.invalid", "fail", "master_1", edit(DHCP, "192.0.2.22;", '192.0.2.22; option host-name "master_1";'), NAMED_BY_DHCP),
    Rule("dns.etcd", "unknown", "e.other.test", both(ETCD, edit(ZONE, "2380 etcd-2", "2380 e.other.test.")), ETCD),
]
# fmt: on

_ANSWERS = "openshift4/network/answers/*"
NOT_RELIED_ON = [
    *(
        (check, f"{_ANSWERS}/A api.*", "Any answer under the cluster's domain shows that the server is up.")
        for check in ("dns.catch_all", "dns.routes", "dns.server", "dns.node_record", "dns.pointer")
    ),
    *(
        (check, f"{_ANSWERS}/A* {name}", "The load balancer's address only helps to find the nodes in its pools.")
        for check in ("dns.node_record", "dns.pointer", "hostname.*")
        for name in ("api*", "*.apps.*")
    ),
    *(
        ("dns.entrance_target", f"{_ANSWERS}/A* {role}*", "It compares with the nodes' addresses that are known.")
        for role in ("bootstrap", "master", "worker")
    ),
]
