"""For each rule of OpenShift 4: a change to the example site on which it fires, and a healthy look-alike."""

import textwrap
from typing import Any, NamedTuple

from tests.support.installer_output import AUTH, DOMAIN, certificate, state_file
from tests.support.site4 import (
    CONFIG,
    FILES,
    HELPER,
    NODES,
    append,
    both,
    edit,
    generated,
    given,
    put,
    remove,
    without,
)
from tests.unit import node_rules
from tests.unit.fake_site import RECORDS, listeners, live, network

HAPROXY, ZONE, REVERSE, PXE, DHCP, IPXE = (
    "haproxy.cfg",
    "forward.zone",
    "reverse.zone",
    "pxelinux.cfg",
    "dhcpd.conf",
    "boot.ipxe",
)
STATE, SECOND = "install/.openshift_install_state.json", "192.0.2.6"


class Rule(NamedTuple):
    id: str
    status: str
    word: Any
    fault: Any
    healthy: Any = both()


def config(old, new):
    return edit(CONFIG, old, new, 1)


def more(*lines):
    return append(CONFIG, *lines)


def proxy(no_proxy, url="http://user:hunter2@proxy.example.test:3128"):
    return more("proxy:", f"  httpProxy: {url}", f"  noProxy: '{no_proxy}'")


def mirror(repository, key="imageDigestSources"):
    return more(f"{key}:", "- source: quay.io/release", f"  mirrors: [{repository}]")


def bundle(pem):
    return more("additionalTrustBundle: |", textwrap.indent(pem, "  "))


def vips(api, ingress):
    return config("none: {}", f"vsphere: {{apiVIPs: [{api}], ingressVIPs: [{ingress}]}}")


def schedulable(value):
    return put("install/manifests/cluster-scheduler-02-config.yml", f"spec:\n  mastersSchedulable: {value}\n")


def everywhere(name, address):
    return {**RECORDS, f"{name}.{DOMAIN}": address}


def lacking(name):
    return {key: value for key, value in RECORDS.items() if key != f"{name}.{DOMAIN}"}


MASTER0_API = "server master0 192.0.2.21:6443 check"


def second_server(records):
    return both(given(nameservers=[HELPER, SECOND]), network(servers={HELPER: RECORDS, SECOND: records}))


def closed(outcome, *ports, **state):
    return network(ports={(HELPER, port): outcome for port in ports}, **state)


def input_rules(*rules):
    return network(lb_host={"iptables-save": "\n".join(["*filter", ":INPUT ACCEPT [0:0]", *rules, "COMMIT"])})


def selinux(value, **output):
    return network(
        lb_host={
            "getenforce": "Enforcing",
            "getsebool haproxy_connect_any": f"haproxy_connect_any --> {value}",
            **output,
        }
    )


STATIC, NGINX, DNSMASQ = given(boot_files=[IPXE]), given(lb_config="nginx.conf"), given(dns_files="dnsmasq.conf")
LISTED = given(nodes=NODES)
NO_WORKERS = both(*(without(name, "worker") for name in (HAPROXY, ZONE, REVERSE, DHCP)))
ZERO_WORKERS = config("replicas: 2", "replicas: 0")
MASTERS_ROUTE = both(
    *(
        edit(
            HAPROXY,
            f"bind *:{port}\n",
            f"bind *:{port}\n" + "".join(f"  server master{n} 192.0.2.2{n + 1}:{port} check\n" for n in range(3)),
        )
        for port in (443, 80)
    )
)
COMPACT = both(NO_WORKERS, ZERO_WORKERS, MASTERS_ROUTE)
PRIVATE = both(config("none: {}", "azure: {region: west}"), more("publish: Internal"))
OLD_BOOT = both(
    edit(PXE, "live-", "installer-"),
    edit(PXE, "coreos.live.rootfs_url", "coreos.inst=yes coreos.inst.image_url"),
    edit(PXE, "/dev/", ""),
)
ETCD = both(
    given(version="4.3"),
    append(
        ZONE, *(f"etcd-{n} IN A 192.0.2.2{n + 1}\n_etcd-server-ssl._tcp IN SRV 0 10 2380 etcd-{n}" for n in range(3))
    ),
)
NAMED_BY_DHCP = edit(DHCP, "subnet", "use-host-decl-names on;\nsubnet")
SEARCHES = edit(DHCP, "subnet", 'option domain-name "corp.test";\nsubnet')
DEFAULT_NETWORK = config("  machineNetwork:\n    - cidr: 192.0.2.0/24\n", "")
BY_NAME = edit(HAPROXY, "192.0.2.22", f"master1.{DOMAIN}")
BY_MAP = edit(HAPROXY, "bind *:443\n", "bind *:443\n  use_backend %[req.ssl_sni,map(/etc/haproxy/sni.map)]\n")
OWN = certificate("lb.example.test")

# fmt: off
RULES = [
    Rule("install_config.file", "fail", "line 3", config("\nmetadata", "\n\tmetadata"), edit(CONFIG, "\n", "\r\n")),
    Rule("install_config.file", "fail", "install-config.yml", both(put("install/install-config.yml", FILES[CONFIG]), remove(CONFIG)), both(generated(), remove(CONFIG))),
    Rule("install_config.file", "fail", "must be a mapping", config("  name: master\n  replicas: 3", "  - name: master")),
    Rule("install_config.file", "warn", "machineNetwork", config("machineNetwork", "machineNetworks"), more("fips: false")),
    Rule("install_config.identity", "fail", "apiVersion", config("v1", "v2"), config("v1", "v1beta4")),
    Rule("install_config.identity", "fail", "OCP_1", config("name: ocp", "name: OCP_1"), config("example.test", "example.test.")),
    Rule("install_config.identity", "fail", "54", config("name: ocp", f"name: {'a' * 55}"), config("name: ocp", f"name: {'a' * 54}")),
    Rule("install_config.identity", "fail", "braces", config("none: {}", "none:")),
    Rule("install_config.identity", "fail", "no dot", both(config("name: ocp", "name: a.b"), config("none", "vsphere")), config("name: ocp", "name: a.b")),
    Rule("install_config.domain", "fail", "other.example.test", given(cluster_domain="other.example.test"), given(cluster_domain="OCP.example.test.")),
    Rule("install_config.pools", "fail", "arbiter", config("replicas: 3", "replicas: 2"), both(given(version="4.20"), config("replicas: 3", "replicas: 2"), more("arbiter: {name: arbiter, replicas: 1}"))),
    Rule("install_config.pools", "fail", "is 0", config("replicas: 3", "replicas: 0"), ZERO_WORKERS),
    Rule("install_config.pools", "fail", "named", config("name: worker", "name: compute")),
    Rule("install_config.pools", "fail", "x86_64", config("name: master", "architecture: x86_64"), config("name: master", "architecture: amd64")),
    Rule("install_config.replicas", "fail", "has 2", given(nodes=NODES[:3] + NODES[4:]), LISTED),
    Rule("install_config.replicas", "fail", "no worker", given(nodes=NODES[:4]), both(given(nodes=NODES[:4]), ZERO_WORKERS)),
    Rule("install_config.replicas", "fail", "schedulable", both(COMPACT, schedulable("false")), both(COMPACT, schedulable("true"))),
    Rule("install_config.publish", "fail", "Internal", more("publish: Internal"), PRIVATE),
    Rule("install_config.pull_secret", "fail", "not JSON", config("}}}'", "}}'")),
    Rule("install_config.pull_secret", "fail", "user:password", config(AUTH, "bm9ib2R5"), both(given(version="4.13.0-0.okd-2023"), config(f'quay.io":{{"auth":"{AUTH}', 'fake":{"auth":"bar'))),
    Rule("install_config.pull_secret", "warn", "mirror.example.test:5000", mirror("mirror.example.test:5000/ocp"), both(mirror("mirror.example.test:5000/ocp"), config('"quay.io"', '"mirror.example.test:5000"'))),
    Rule("install_config.ssh_key", "fail", "path", both(without(CONFIG, "sshKey"), more("sshKey: ~/.ssh/id_rsa.pub"))),
    Rule("install_config.ssh_key", "fail", "FIPS", more("fips: true"), more("fips: false")),
    Rule("install_config.ssh_key", "warn", "no sshKey", without(CONFIG, "sshKey")),
    Rule("install_config.trust_bundle", "fail", "cut short", bundle(certificate("ca")[:200]), bundle(certificate("ca"))),
    Rule("install_config.trust_bundle", "fail", "expired", both(mirror("m.test/a"), bundle(certificate("ca", 30))), both(mirror("m.test/a"), bundle(certificate("ca")))),
    Rule("install_config.trust_bundle", "warn", "unknown authority", mirror("m.test/a")),
    Rule("install_config.mirrors", "fail", "https://", mirror("'https://m.test/ocp'"), mirror("'m.test:5000/ocp4/openshift-4'")),
    Rule("install_config.mirrors", "fail", "Both", both(mirror("m.test/a"), mirror("m.test/a", "imageContentSources")), mirror("m.test/a", "imageContentSources")),
    Rule("install_config.mirrors", "fail", "does not know", both(mirror("m.test/a"), given(version="4.10")), mirror("m.test/a")),
    Rule("install_config.networks", "fail", "192.0.2.0/24", config("192.0.2.0/24", "192.0.2.5/24")),
    Rule("install_config.networks", "fail", "not a network", config("192.0.2.0/24", "192.0.2.0")),
    Rule("install_config.networks", "fail", "overlap", config("172.30.0.0/16", "10.130.0.0/16"), config("172.30.0.0/16", "10.132.0.0/16")),
    Rule("install_config.networks", "fail", "family", config("- 172.30.0.0/16", "- 172.30.0.0/16\n    - fd02::/112")),
    Rule("install_config.host_prefix", "fail", "hostPrefix 12", config("Prefix: 23", "Prefix: 12"), config("hostPrefix: 23", "hostSubnetLength: 9")),
    Rule("install_config.host_prefix", "warn", "128", config("Prefix: 23", "Prefix: 26"), config("Prefix: 23", "Prefix: 25")),
    Rule("install_config.host_prefix", "fail", "4 of 5", config("/14", "/21"), config("/14", "/20")),
    Rule("install_config.network_type", "fail", "OpenShiftSDN", config("OVNKubernetes", "OpenShiftSDN"), both(config("OVNKubernetes", "OpenShiftSDN"), given(version="4.14"))),
    Rule("install_config.network_type", "warn", "shiftready_version", both(config("OVNKubernetes", "OpenShiftSDN"), given(version=""))),
    Rule("install_config.network_type", "fail", "Did you mean OVNKubernetes", config("OVNKubernetes", "OVNKubernets")),
    Rule("install_config.reserved_network", "fail", "100.64.0.0/16", config("10.128.0.0", "100.64.0.0"), both(config("10.128.0.0", "100.64.0.0"), config("networking:", "networking:\n  ovnKubernetesConfig: {ipv4: {internalJoinSubnet: 100.99.0.0/16}}"))),
    Rule("install_config.vips", "fail", "share", vips(HELPER, HELPER), vips(HELPER, SECOND)),
    Rule("install_config.vips", "fail", "master0", vips(HELPER, "192.0.2.21"), vips(HELPER, SECOND)),
    Rule("proxy.settings", "fail", "*.example.test", proxy("*.example.test"), proxy(".example.test,192.0.2.0/24,mirror")),
    Rule("proxy.settings", "fail", "http://", proxy("*", "https://proxy:3128"), proxy("*")),
    Rule("proxy.no_proxy", "fail", "machineNetwork", both(DEFAULT_NETWORK, proxy(".example.test")), both(DEFAULT_NETWORK, proxy(".example.test,192.0.2.0/24"))),
    Rule("proxy.no_proxy", "warn", "*.apps", proxy("ample.test"), proxy("example.test")),
    Rule("address.machine_network", "fail", "192.0.2.21", config("192.0.2.0/24", "192.0.3.0/24"), config("192.0.2.0/24", "192.0.2.0/26")),
    Rule("address.machine_network", "warn", "10.0.0.0/16", config("192.0.2.0/24", "10.0.0.0/16")),
    Rule("address.overlap", "fail", "serviceNetwork", config("172.30.0.0/16", "192.0.0.0/16"), config("172.30.0.0/16", "192.1.0.0/16")),
    Rule("address.duplicate", "fail", "192.0.2.21", edit(ZONE, "192.0.2.22", "192.0.2.21"), append(ZONE, "etcd-0 IN A 192.0.2.21")),
    Rule("address.duplicate", "warn", "192.0.2.20", edit(ZONE, "192.0.2.32", "192.0.2.20")),
    Rule("installer.unreachable", "fail", "vantage", both(given(vantage="bastion"), network(vantage_failure="timed out")), both(given(vantage="bastion"), network())),
    Rule("ignition.file", "fail", "master.ign", both(generated(), put("install/master.ign", "")), generated()),
    Rule("ignition.spec", "fail", "2.2.0", generated(spec="2.2.0"), both(generated(spec="2.2.0"), given(version="4.5"))),
    Rule("ignition.spec", "fail", "3.2.0", both(generated(), given(version="4.6")), both(generated(spec="3.1.0"), given(version="4.5.0-0.okd-2020"))),
    Rule("ignition.spec", "fail", "2.2.0", both(generated(), generated("worker.ign", spec="2.2.0"), given(version="")), both(generated(), given(version=""))),
    Rule("ignition.pointer", "fail", "api-int.old.example.test", generated(domain="old.example.test"), generated()),
    Rule("ignition.pointer", "fail", "worker", both(generated(), edit("install/master.ign", "config/master", "config/worker")), both(generated(), edit("install/worker.ign", "config/worker", "config/infra"))),
    Rule("ignition.same_run", "fail", "worker.ign", both(generated(), generated("worker.ign", run=2)), both(generated(), put(STATE, state_file(FILES[CONFIG])))),
    Rule("ignition.reused_directory", "fail", "hidden", put(STATE, state_file(FILES[CONFIG], 72)), both(generated(), put(STATE, state_file(FILES[CONFIG])))),
    Rule("ignition.reused_directory", "warn", "already", put("install/.openshift_install.log", 'msg="Install complete!"\n'), put("install/.openshift_install.log", 'msg="OpenShift Installer 4.16.2"\n')),
    Rule("ignition.served", "fail", "another run", both(live(), generated(run=2)), both(live(), edit("www/master.ign", ", ", ",\n"))),
    Rule("ignition.served", "fail", "copy of worker.ign", both(live(), lambda plan: put("www/master.ign", plan.files["www/worker.ign"])(plan)), live()),
    Rule("ignition.served", "fail", "not JSON", both(live(), put("www/master.ign", "<html>")), live()),
    Rule("certs.expired", "fail", "1 h 0 min ago", generated(hours_old=25), generated(hours_old=11)),
    Rule("certs.expired", "warn", "expire in", generated(hours_old=13), generated(hours_old=11)),
    Rule("certs.expired", "fail", "http://192.0.2.5:8080/bootstrap.ign", both(live(), generated(folder="www", hours_old=30)), live()),
    Rule("time.certificates", "fail", "not valid until", generated(hours_old=-3), generated(hours_old=0)),
    Rule("time.clock", "warn", "web server", live(web_clock=-7200), live(web_clock=100)),
    Rule("time.clock", "warn", "helper", network(lb_host={}, lb_clock=600), network(lb_host={}, lb_clock=5)),
    Rule("lb.file", "fail", "no such file", given(lb_config="haproxy.conf"), NGINX),
    Rule("lb.file", "fail", "carriage return", edit(HAPROXY, "\n", "\r")),
    Rule("boot.file", "fail", "empty", both(STATIC, put(IPXE, "")), STATIC),
    Rule("lb.listener", "fail", 22623, edit(HAPROXY, "*:22623", "*:22632"), edit(HAPROXY, "*:22623", ":22623-22624")),
    Rule("lb.listener", "fail", 443, both(NGINX, edit("nginx.conf", "listen 443", "listen 8443")), NGINX),
    Rule("lb.listener", "unknown", "another balancer", both(edit(HAPROXY, "*:443", "*:1443"), edit(HAPROXY, "*:80", "*:180"), edit(ZONE, "apps IN A 192.0.2.5", "apps IN A 192.0.2.6"))),
    Rule("lb.bind", "fail", SECOND, edit(HAPROXY, "*:22623", f"{SECOND}:22623"), edit(HAPROXY, "*:", f"{HELPER}:")),
    Rule("lb.bind", "fail", "127.0.0.1", edit(HAPROXY, "*:6443", "127.0.0.1:6443")),
    Rule("lb.bind", "warn", "NAT", edit(HAPROXY, "*:", "10.9.0.4:"), both(edit(HAPROXY, "*:", "10.9.0.4:"), network())),
    Rule("lb.bind", "warn", "api-int", edit(ZONE, "api-int IN A 192.0.2.5", "api-int IN A 192.0.2.50")),
    Rule("lb.passthrough", "fail", "mode tcp", edit(HAPROXY, "mode tcp", "mode http"), edit(HAPROXY, "bind *:80", "bind *:80\n  mode http")),
    Rule("lb.passthrough", "fail", "ends TLS", edit(HAPROXY, "*:6443", "*:6443 ssl crt /a.pem")),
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
    Rule("lb.ingress_pool", "warn", "mastersSchedulable", ZERO_WORKERS, both(ZERO_WORKERS, schedulable("false"))),
    Rule("lb.ingress_pool", "warn", "worker1", without(HAPROXY, "worker1")),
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
    Rule("boot.url", "fail", "htp://", edit(PXE, "ignition_url=http", "ignition_url=htp"), edit(PXE, "ignition_url=http", "ignition_url=tftp")),
    Rule("lb.unreachable", "fail", "refused", closed("refused", 22623), network()),
    Rule("lb.unreachable", "fail", "dropped", closed("dropped", 22623), network()),
    Rule("lb.unreachable", "warn", "outside", closed("dropped", 22623, source="203.0.113.9"), network(source="203.0.113.9")),
    Rule("lb.unreachable", "warn", "appliance", both(given(lb_config=[]), closed("refused", 6443, 22623, 443, 80)), network()),
    Rule("lb.ends_tls", "fail", "lb.example.test", both(given(lb_config=[]), network(shown={(HELPER, 6443): OWN})), network(shown={(HELPER, 6443): certificate("kube-apiserver-lb-signer")})),
    Rule("lb.ends_tls", "warn", "another may be running", network(shown={(HELPER, 6443): OWN}), network(shown={(HELPER, 6443): OWN, ("192.0.2.20", 6443): OWN})),
    Rule("lb.ends_tls", "fail", "plain HTTP", network(shown={(HELPER, 443): "http"}), network(shown={(HELPER, 80): "http"})),
    Rule("lb.selinux", "fail", "setsebool", selinux("off", ss=""), selinux("on")),
    Rule("ports.balancer", "fail", "httpd", network(lb_host={"ss": listeners(ports=(6443, 22623, 80)) + listeners("httpd", [443])}), network(lb_host={"ss": listeners() + listeners("httpd", [8080])})),
    Rule("ports.balancer", "fail", 22623, closed("refused", 22623, lb_host={"ss": listeners(ports=(6443, 443, 80))}), network(lb_host={"ss": ""})),
    Rule("firewall.balancer", "fail", 22623, input_rules("-A INPUT -p tcp --dport 22623 -j DROP"), input_rules("-A INPUT -s 192.0.2.0/24 -j ACCEPT", "-A INPUT -p tcp --dport 22623 -j DROP")),
    Rule("dns.file", "fail", "forward.zone", edit(ZONE, "192.0.2.22", "192.0.2.256"), DNSMASQ),
    Rule("dns.file", "warn", "outside the zone", append(ZONE, "printer. IN A 192.0.2.77"), append(ZONE, "printer IN A 192.0.2.77")),
    Rule("dns.final_dot", "fail", f"master0.{DOMAIN}.{DOMAIN}", edit(ZONE, "master0", f"master0.{DOMAIN}"), edit(ZONE, "master0", f"master0.{DOMAIN}.")),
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
    Rule("dns.pointer", "warn", "belongs to", edit(REVERSE, "master1", "worker1")),
    Rule("dns.etcd", "fail", "0 of 3", given(version="4.3"), ETCD),
    Rule("dns.etcd", "fail", 2379, both(ETCD, edit(ZONE, "2380", "2379")), ETCD),
    Rule("dns.etcd", "fail", "etcd-2", both(ETCD, edit(ZONE, "etcd-2 IN A 192.0.2.23", "etcd-2 IN A 192.0.2.20")), ETCD),
    Rule("dns.server", "fail", "timeout", second_server("dropped"), second_server(RECORDS)),
    Rule("dns.server", "fail", "SERVFAIL", second_server("SERVFAIL"), network()),
    Rule("dns.server", "unknown", "metadata", second_server("metadata"), network()),
    Rule("dns.servers_disagree", "fail", "split view", second_server(everywhere("api-int", "192.0.2.99")), second_server({**RECORDS, "other.test": SECOND})),
    Rule("dns.differs_from_files", "warn", "worker1", network(servers={HELPER: everywhere("worker1", "192.0.2.99")}), network()),
    Rule("resolver.loopback", "fail", "127.0.0.1", edit(DHCP, "servers 192.0.2.5", "servers 127.0.0.1")),
    Rule("resolver.installer_host", "warn", "/etc/hosts", network(own_lookup=["192.0.2.99"]), network()),
    Rule("hostname.localhost", "fail", "master1", without(REVERSE, "master1"), both(without(REVERSE, "master1"), NAMED_BY_DHCP)),
    Rule("hostname.localhost", "fail", "localhost", edit(REVERSE, f"master1.{DOMAIN}", "localhost"), without(REVERSE, "bootstrap")),
    Rule("hostname.duplicate", "fail", "master0", edit(REVERSE, "master1", "master0"), both(edit(REVERSE, "master1", "master0"), STATIC)),
    Rule("hostname.invalid", "fail", "master_1", edit(DHCP, "192.0.2.22;", '192.0.2.22; option host-name "master_1";'), NAMED_BY_DHCP),
    Rule("boot.file", "fail", "semicolon", edit(DHCP, "192.0.2.1;", "192.0.2.1"), given(boot_files=["grub.cfg"])),
    Rule("boot.ignition", "fail", "worker.ign", edit(PXE, "master.ign", "worker.ign"), edit(PXE, "master.ign", "node.ign")),
    Rule("boot.ignition", "fail", "ignition-url", edit(PXE, "ignition_url", "ignition-url"), append(PXE, "LABEL rescue", "KERNEL live-kernel", "APPEND initrd=a,b coreos.live.x=1")),
    Rule("boot.rootfs", "fail", "rootfs", edit(PXE, " coreos.live.rootfs_url=", " x="), edit(PXE, " coreos.live.rootfs_url=", ",")),
    Rule("boot.rootfs", "fail", "rootfs", OLD_BOOT, both(OLD_BOOT, given(version="4.4"))),
    Rule("boot.rootfs", "fail", "coreos.inst=yes", both(OLD_BOOT, given(version="4.4"), edit(PXE, "coreos.inst=yes", ""))),
    Rule("boot.images", "fail", "4.15.2", both(edit(PXE, "live-k", "rhcos-4.16.3-live-k"), edit(PXE, "live-r", "rhcos-4.15.2-live-r")), edit(PXE, "live-", "rhcos-4.15.2-live-")),
    Rule("boot.images", "warn", "UEFI", both(STATIC, edit(IPXE, "--name main ", "")), STATIC),
    Rule("boot.disk", "fail", "/dev/sda1", edit(PXE, "/dev/sda", "/dev/sda1"), edit(PXE, "/dev/sda", "/dev/nvme0n1")),
    Rule("boot.disk", "fail", "install_dev", edit(PXE, "install_dev", "install_device"), edit(PXE, "/dev/sda", "vda")),
    Rule("boot.ip", "fail", "192.0.2.22", both(STATIC, edit(IPXE, "22::", "22:")), both(STATIC, edit(IPXE, "255.255.255.0", "24"))),
    Rule("boot.ip", "fail", "gateway", both(STATIC, edit(IPXE, "192.0.2.1:", "192.0.3.1:")), STATIC),
    Rule("boot.ip", "fail", "nameserver=", both(STATIC, edit(IPXE, " nameserver=192.0.2.5", "")), both(STATIC, edit(IPXE, " nameserver=", ":"))),
    Rule("boot.duplicate", "fail", "192.0.2.21", both(STATIC, edit(IPXE, "ip=192.0.2.22", "ip=192.0.2.21")), given(boot_files=[IPXE, "grub.cfg"])),
    Rule("boot.duplicate", "fail", f"master0.{DOMAIN}", both(STATIC, edit(IPXE, ":master1.", ":master0.")), STATIC),
    Rule("boot.address", "fail", "192.0.2.42", both(STATIC, edit(IPXE, "ip=192.0.2.22", "ip=192.0.2.42")), STATIC),
    Rule("boot.address", "fail", "192.0.2.42", edit(DHCP, "192.0.2.22", "192.0.2.42"), edit(DHCP, "192.0.2.22", f"master1.{DOMAIN}")),
    Rule("boot.dhcp", "fail", "worker1", without(DHCP, "worker1"), both(without(DHCP, "worker1"), given(boot_files=[IPXE, DHCP]))),
    Rule("boot.dhcp", "fail", "52:54:00:00:00:21", edit(DHCP, "00:22", "00:21")),
    Rule("boot.dhcp", "fail", "outside the subnet", edit(DHCP, "192.0.2.22", "192.0.3.22")),
    Rule("boot.dhcp", "warn", "dynamic range", edit(DHCP, "192.0.2.100", "192.0.2.30")),
    Rule("boot.url", "fail", "not a URL", edit(PXE, "ignition_url=http://", "ignition_url=")),
    Rule("boot.url", "fail", f"web.{DOMAIN}", edit(PXE, HELPER, f"web.{DOMAIN}"), edit(PXE, HELPER, f"helper.{DOMAIN}")),
    Rule("boot.url", "fail", "routers", edit(PXE, ":8080", ""), edit(PXE, f"{HELPER}:8080", SECOND)),
    Rule("boot.download", "fail", 404, both(live(), remove("www/worker.ign")), live()),
    Rule("boot.download", "fail", "refused", live(web="refused"), live()),
    Rule("boot.download", "fail", "empty", both(live(), put("www/live-rootfs.img", "")), live()),
    Rule("boot.download", "warn", "until the files are generated", network(), live()),
    Rule("boot.url", "fail", "that machine", edit(PXE, HELPER, "localhost.localdomain"), edit(PXE, HELPER, f"helper.{DOMAIN}")),
    Rule("boot.url", "unknown", "web.other.test", edit(PXE, HELPER, "web.other.test"), edit(PXE, HELPER, f"helper.{DOMAIN}")),
    Rule("boot.download", "unknown", "in time", live(results={"fetch": lambda _: {"outcome": "", "late": True}}), live()),
    Rule("lb.member", "unknown", f"master1.{DOMAIN}", both(BY_NAME, given(dns_files=[])), BY_NAME),
    Rule("lb.member", "unknown", "map", BY_MAP),
    Rule("lb.passthrough", "unknown", "map", BY_MAP),
    Rule("lb.health_check", "unknown", "map", BY_MAP),
    Rule("dns.etcd", "unknown", "e.other.test", both(ETCD, edit(ZONE, "2380 etcd-2", "2380 e.other.test.")), ETCD),
    Rule("install_config.identity", "unknown", "baseDomain", config("example.test", "[example.test]")),
    Rule("install_config.pools", "unknown", "controlPlane.replicas", config("replicas: 3", "replicas: three"), more("fips: [no]")),
    Rule("install_config.ssh_key", "unknown", "sshKey", both(without(CONFIG, "sshKey"), more("sshKey: [a]"))),
    Rule("install_config.trust_bundle", "unknown", "wrong type", more("additionalTrustBundle: [a]"), bundle(certificate("ca"))),
    Rule("install_config.mirrors", "unknown", "wrong type", mirror("[m.test/a]"), mirror("m.test/a")),
    Rule("install_config.networks", "unknown", "serviceNetwork", config("- 172.30.0.0/16", "172.30.0.0/16")),
    Rule("install_config.host_prefix", "unknown", "cannot be read", config("10.128.0.0/14", "10.128.0/14")),
    Rule("install_config.reserved_network", "unknown", "cannot be read", config("10.128.0.0/14", "10.128.0/14")),
    Rule("address.overlap", "unknown", "cannot be read", config("10.128.0.0/14", "10.128.0/14")),
    Rule("address.machine_network", "unknown", "wrong type", config("- cidr: 192.0.2.0/24", "192.0.2.0/24"), config("- 172.30.0.0/16", "172.30.0.0/16")),
    *(Rule(*row) for row in node_rules.ROWS),
]
# fmt: on
