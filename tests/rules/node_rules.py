"""The rows of site_rules.py for the nodes' sizes, the release's registry, and nodes that are booted."""

import json
import textwrap
import time

from tests.rules.readiness_rules import manifests, stops
from tests.support.fake_machine import COMPONENTS, PAYLOAD, TRACKING, cpuinfo, ip_link, lsblk, meminfo, shown
from tests.support.fake_nodes import CONTROL_PLANE, WORKERS
from tests.support.fake_site import RECORDS, network
from tests.support.installer_output import AUTH, DOMAIN, RELEASE_IMAGE
from tests.support.pki import CA, issue
from tests.support.site4 import CONFIG, HELPER, NODES, append, both, edit, generated, given, put

RELEASE, _, DIGEST = RELEASE_IMAGE.partition("@")
MIRROR = "mirror.example.test:5000"
OWN, OKD = f"{MIRROR}/ocp4/release", "4.15.0-0.okd-2024-03-10-010116"
INNER = "192.0.2.9"


def declared(name, **sizes):
    return given(nodes=[node | (sizes if node["name"] == name else {}) for node in NODES])


def booted(name="", *, version="4.16.3", **fields):
    return both(given(nodes=NODES, nodes_booted=True, version=version), network(machines={name: fields}))


def pools(health_checks=2, turns=50, **members):
    by_port = {int(port[1:]): names for port, names in members.items()}
    return both(booted(), network(pools=by_port, health_checks=health_checks, turns=turns))


def two_lbs(**inner_calls):
    machines = {node["name"]: {"results": {f"balancer {INNER} 6443": inner_calls}} for node in NODES}
    return both(booted(), network(servers={HELPER: RECORDS | {f"api-int.{DOMAIN}": INNER}}, machines=machines))


def sources(*entries):
    """Each is a source and its mirrors."""
    lines = (f"- {{source: '{source}', mirrors: [{', '.join(mirrors)}]}}" for source, *mirrors in entries)
    return append(CONFIG, "imageContentSources:", *lines)


def login(*keys):
    """In place of that for quay.io."""
    return edit(CONFIG, '{"quay.io":', "{" + "".join(f'"{key}":{{"auth":"{AUTH}"}},' for key in keys) + '"a.test":')


def components(**statuses):
    return lambda result: result | {"components": result["components"] | statuses} if "components" in result else result


def wants_login(result):
    return manifests(401)(components(**dict.fromkeys(COMPONENTS, 401))(result))


def mirrored(*names, entries=(), keys=(MIRROR,)):
    listed = [f"{name}/ocp4/release" for name in names or [MIRROR]]
    trust = append(CONFIG, "additionalTrustBundle: |", textwrap.indent(CA.pem, "  "))
    mirrors = sources(*entries or [(RELEASE, *listed), (PAYLOAD, *listed)])
    state = put(
        "install/.openshift_install_state.json",
        json.dumps({"*releaseimage.Image": {"PullSpec": f"{RELEASE}@{DIGEST}"}}),
    )
    return both(trust, mirrors, state, login(*keys), network())


def registry(change, *steps, start="registry"):
    return both(*steps, network(results={start: change}))


def proxied(no_proxy=".example.test"):
    return both(
        append(CONFIG, "proxy:", "  httpsProxy: http://user:hunter2@proxy.example.test:3128", f"  noProxy: {no_proxy}"),
        network(),
    )


def rtc(seconds):
    return booted("master1", output={"hardware clock": str(int(time.time() + seconds))}, identity={"time": time.time()})


def variables(no_proxy):
    return network(proxies={"HTTPS_PROXY": "http://proxy.example.test:3128", "no_proxy": no_proxy})


def on_vsphere(link):
    machines = {node["name"]: {"output": {"disk links": f"/dev/disk/{link} ../../sda"}} for node in NODES}
    return both(booted(), network(machines=machines), edit(CONFIG, "none: {}", "vsphere: {}"))


def dropped(port):
    return {f"connect master1 {port}": {"outcome": "dropped", "heard": []}}


QEMU64 = {"/proc/cpuinfo": cpuinfo(flags="fpu sse sse2 pni cx16 lahf_lm")}
WRITES = given(etcd_disk_test=True)
NO_POINTERS = both(
    given(dns_files=[], boot_files=[]),
    network(servers={HELPER: {k: v for k, v in RECORDS.items() if "master" not in k}}),
)
CLOSED = "*filter\n:INPUT ACCEPT [0:0]\n-A INPUT -p tcp --dport 2379 -j DROP\nCOMMIT"
NO_FILES = given(boot_files=[])

# fmt: off
ROWS = [
    ("system.cpu", "fail", "2 CPUs", declared("master0", cpus=2), declared("worker0", vcpus="2")),
    ("system.cpu", "fail", "master1", booted("master1", output={"/proc/cpuinfo": cpuinfo(2)}), booted("worker1", output={"/proc/cpuinfo": cpuinfo(2)})),
    ("system.memory", "fail", "16 GiB", declared("bootstrap", memory_gb=8), declared("bootstrap", memory=16300)),
    ("system.memory", "fail", "7.81 GiB", declared("worker0", memory_mb=8000), declared("worker0", Memory="8Gi")),
    ("system.memory", "unknown", "is invalid", declared("worker0", ram="plenty"), declared("worker0", ram=8)),
    ("system.disk", "unknown", "is invalid", declared("worker0", disk=51200), declared("worker0", disk_mb=102400)),
    ("system.memory", "fail", "MemTotal", booted("master1", output={"/proc/meminfo": meminfo(13.6)}), booted("master1", output={"/proc/meminfo": meminfo(15.2)})),
    ("system.disk", "fail", "60 GB", declared("worker0", disk_gb=60), declared("worker0", disk="vda", disk_size="100G")),
    ("system.disk", "fail", "/dev/vda", booted("master1", output={"lsblk": lsblk(("vda", 120))}), both(booted("master1", output={"lsblk": lsblk(("vda", 120))}), NO_FILES)),
    ("system.disk", "fail", "50 GB", booted("master1", output={"lsblk": lsblk(("sda", 50), ("sdb", 500))}), both(booted("master1", output={"lsblk": lsblk(("sda", 50), ("sdb", 500)), "disk links": "/dev/disk/by-id/big ../../sdb"}), declared("master1", install_disk="/dev/disk/by-id/big"))),
    ("system.leftovers", "warn", "sdb3", booted("master1", output={"lsblk": lsblk(("sda", 120), ("sdb", 120), ("sdb3", 1, "boot"))}), booted("master1", output={"lsblk": lsblk(("sda", 120), ("sda3", 1, "boot"))})),
    ("system.leftovers", "unknown", "vda3", booted("master1", output={"lsblk": lsblk(("vda", 120), ("vda3", 1, "boot"))}), booted("master1", output={"lsblk": lsblk(("vda", 120))})),
    ("system.disk_uuid", "warn", "EnableUUID", on_vsphere("by-path/pci-0000:03:00.0"), on_vsphere("by-id/wwn-0x6000c29")),
    ("system.cpu_level", "fail", "sse4_2", booted("master1", output=QEMU64), booted()),
    ("system.cpu_level", "fail", "aarch64", both(booted(), edit(CONFIG, "  name: master\n", "  name: master\n  architecture: arm64\n")), both(booted(), edit(CONFIG, "  name: master\n", "  name: master\n  architecture: amd64\n"))),
    ("etcd.slow_disk", "warn", "master1", both(booted("master1", results={"write": {"milliseconds": [30] * 100}}), WRITES), both(booted("worker1", results={"write": {"milliseconds": [30] * 100}}), WRITES)),
    ("installer.unreachable", "fail", "worker1", both(booted(), network(down=["worker1"])), booted()),
    ("address.not_on_host", "fail", "192.0.2.99", booted("master1", addresses=("192.0.2.99",)), booted("master1", addresses=("10.1.0.9", "192.0.2.22"))),
    ("address.default_route", "fail", "gateway", booted("master1", routes="192.0.2.0/24 dev eth0"), booted("master1", routes="192.0.2.0/24 dev eth0", output={"ip -6 route": "default via fe80::1 dev eth0"})),
    ("address.host_subnets", "warn", "eth1", booted("master1", addresses=("192.0.2.22", "192.0.2.99")), booted("master1", addresses=("192.0.2.22", "10.1.0.9"))),
    ("address.latency", "fail", "120 ms", booted("master1", results={"echo": {"trip": 0.12}}), booted("worker1", results={"echo": {"trip": 0.12}})),
    ("address.loss", "warn", "10 of 50", booted("worker1", results={"echo": {"answered": 40}}), booted("worker1", results={"echo": {"answered": 46}})),
    ("address.mtu", "fail", "9000", booted("master1", output={"ip link": ip_link(9000)}), both(booted("master1", output={"ip link": ip_link(9000)}), edit(CONFIG, "networking:\n", "networking:\n  clusterNetworkMTU: 1400\n"))),
    ("address.mtu", "fail", "to worker1: 1500 bytes were lost", both(booted(), network(machines={node["name"]: {"results": {"echo worker1": {"sizes": [128]}}} for node in NODES})), booted()),
    ("hostname.on_node", "fail", "localhost", both(booted("master1", hostname="localhost.localdomain"), NO_POINTERS), both(booted("bootstrap", hostname="localhost.localdomain"), NO_POINTERS)),
    ("hostname.on_node", "warn", "another node", both(booted("master1", hostname=f"master0.{DOMAIN}"), NO_FILES), both(booted("master1", hostname="master1"), NO_FILES)),
    ("dns.from_nodes", "fail", "api-int", booted("master1", results={"lookup api-int": {"addresses": []}}), booted()),
    ("dns.from_nodes", "warn", "10.9.9.9", booted("master1", results={"lookup api.": {"addresses": ["10.9.9.9"]}}), booted("master1", results={"lookup api.": {"addresses": ["10.9.9.9", HELPER]}})),
    ("firewall.blocked", "fail", "2379-2380/tcp", booted("master0", results=dropped(2379)), booted("worker0", results=dropped(2379))),
    ("firewall.blocked", "fail", "6081/udp", booted("worker0", results=dropped(6081)), booted("worker0", results=dropped(4789))),
    ("firewall.blocked", "warn", "9000-9999", booted("worker0", results=dropped(9100)), booted()),
    ("firewall.blocked", "unknown", "temporary", both(booted(), network(machines={"master0": {"results": dropped(2379)}, "master1": {"output": {"iptables-save": CLOSED}}})), booted()),
    ("lb.from_nodes", "fail", "22623", booted("master0", results={f"balancer {HELPER} 22623": {"outcome": "dropped"}}), booted()),
    ("lb.proxy_protocol", "fail", "6443", booted("master0", results={"listen 6443": {"proxy_header": True}}), booted()),
    ("lb.pool", "fail", "master2", pools(p6443=CONTROL_PLANE[:3]), pools(0)),
    ("lb.pool", "fail", "bootstrap", pools(p22623=CONTROL_PLANE[1:]), booted()),
    ("lb.pool", "unknown", "bootstrap", pools(0, p22623=CONTROL_PLANE[1:]), booted()),
    ("lb.pool", "unknown", "master2", pools(1, p6443=CONTROL_PLANE[:3]), pools(1)),
    ("lb.pool", "unknown", "did not rotate", pools(0, turns=3, p6443=CONTROL_PLANE[:3]), pools(0, turns=3)),
    ("lb.pool", "fail", "master2", pools(0, p6443=CONTROL_PLANE[:3]), pools(0)),
    ("lb.pool", "unknown", INNER, two_lbs(outcome="open", heard=[]), two_lbs()),
    ("lb.pool", "unknown", "empty or wrong", pools(p22623=()), booted()),
    ("lb.pool", "warn", "never run the API", pools(0, p6443=CONTROL_PLANE + WORKERS), pools(p6443=CONTROL_PLANE + WORKERS)),
    ("lb.pool", "warn", "router pod", pools(p443=WORKERS[:1]), booted()),
    ("lb.pool", "fail", "443", pools(p443=CONTROL_PLANE[1:]), booted()),
    ("time.skew", "fail", "worker1", booted("worker1", clock=(-700, -699), results={"echo": {"ahead": 700}}), booted()),
    ("time.sync", "warn", "with any server", booted("master1", output={"chronyc": TRACKING.replace("Normal", "Not synchronised")}), booted()),
    ("time.ntp_servers", "warn", "123/udp", booted("master1", results={"ntp": lambda _: {"outcome": "dropped"}}), booted()),
    ("time.hardware_clock", "fail", "behind", both(rtc(-5 * 3600), generated()), both(rtc(-30), generated())),
    ("time.hardware_clock", "warn", "ahead of", both(rtc(5 * 3600), generated()), rtc(30)),
    ("registry.unreachable", "fail", "mirror.example.test:5000", registry(stops("refused"), mirrored()), mirrored()),
    ("registry.unreachable", "fail", "name servers", both(mirrored("only-in-hosts.example.test"), given(nameservers=HELPER)), both(mirrored("only-in-hosts.example.test"), proxied("other.test"))),
    ("registry.unreachable", "warn", "different internet access", registry(stops("dropped")), network()),
    ("registry.unreachable", "fail", "quay.io", booted("worker1", results={"registry": stops("dropped")}), booted()),
    ("registry.unreachable", "warn", "Another mirror", registry(stops("refused"), mirrored("192.0.2.8", "mirror.example.test"), start="registry 192"), mirrored("192.0.2.8", "mirror.example.test")),
    ("registry.certificate", "fail", "additionalTrustBundle", registry({"vouched_by": "anchors"}, mirrored()), registry({"vouched_by": "pem"}, mirrored())),
    ("registry.certificate", "fail", "Common Name", registry({"own_der": shown(issue("mirror.example.test"))}, mirrored(), given(version="4.14")), registry({"own_der": shown(issue("mirror.example.test"))}, mirrored(), given(version="4.5"))),
    ("registry.certificate", "unknown", "public", registry({"vouched_by": "system"}, mirrored()), registry({"vouched_by": "system"})),
    ("registry.login", "fail", "pullSecret", registry({"step": "login", "status": 401}, mirrored()), mirrored()),
    ("registry.image", "fail", f"ocp4/release@{DIGEST}", registry(manifests(404), mirrored()), mirrored()),
    ("registry.image", "fail", "lists: etcd and pod", registry(components(etcd=404, pod=404), mirrored()), mirrored()),
    ("registry.image", "unknown", "4 of 5 found", registry(components(etcd=0), mirrored()), mirrored()),
    ("registry.image", "unknown", "could not be read", registry({"listed": {}}, mirrored()), registry({"listed": {}}, given(version="4.16.3"))),
    ("registry.image", "unknown", "ci.test/images", registry({"listed": {PAYLOAD: 5, "ci.test/images": 1}}, mirrored()), mirrored()),
    ("registry.image", "unknown", "not checked", mirrored(entries=[(RELEASE, OWN)]), mirrored(entries=[(RELEASE, OWN)], keys=[MIRROR, "quay.io"])),
    ("registry.image", "warn", "has no tag", registry({"tags": {"ocp4/release": 404}}, sources((RELEASE, OWN), (PAYLOAD, OWN))), mirrored()),
    ("registry.image", "warn", f"quay.io/openshift/okd:{OKD}", registry(manifests(404), given(version=OKD)), both(network(), given(version=OKD))),
    # The shorter source's mirror has the release, but is never asked.
    ("registry.image", "fail", f"{OWN}@", registry(manifests(404), mirrored(entries=[("quay.io", f"{MIRROR}/all"), (RELEASE, OWN)]), start=f"registry {OWN}"), registry(manifests(404), mirrored(entries=[("quay.io", f"{MIRROR}/all"), (RELEASE, OWN)]), start=f"registry {MIRROR}/all")),
    ("registry.image", "fail", f"{MIRROR}/all/openshift-release-dev/ocp-release@", registry(manifests(404), mirrored(entries=[("*.io", f"{MIRROR}/all")])), mirrored(entries=[("*.io", f"{MIRROR}/all")])),
    ("registry.login", "fail", f"{MIRROR}/ does not match", registry(wants_login, mirrored(keys=[f"{MIRROR}/"])), registry(wants_login, mirrored(keys=[f"https://{MIRROR}/other/path"]))),
    ("registry.login", "fail", f"{MIRROR}/v2/ does not match", registry(wants_login, mirrored(keys=[f"{MIRROR}/v2/"])), registry(wants_login, mirrored(keys=[f"{MIRROR}/ocp4"]))),
    ("registry.login", "fail", "Mirror.example.test:5000 does not match", registry(wants_login, mirrored(keys=[MIRROR.capitalize()])), mirrored()),
    ("registry.payload_source", "fail", "ocp-v4.0-art-dev", both(sources((RELEASE, OWN)), login(MIRROR)), both(sources(("quay.io/openshift-release-dev", OWN)), login(MIRROR))),
    ("registry.payload_source", "fail", "no credentials", both(sources((RELEASE, OWN), (PAYLOAD[:-4], OWN)), login(MIRROR, "quay.io/")), both(sources((RELEASE, OWN), (PAYLOAD, OWN)), login(MIRROR, "quay.io/"))),
    ("registry.payload_source", "fail", "ocp-v5.0-art-dev", both(sources((RELEASE, OWN)), login(MIRROR), given(version="5.0")), both(sources(("quay.io/openshift/okd", OWN), ("quay.io/openshift/okd-content", OWN)), login(MIRROR))),
    ("registry.image", "warn", "4.16.3-x86_64", registry(manifests(404), given(version="4.16.3")), both(network(), given(version="4.16.3"))),
    ("registry.image", "unknown", "shiftready_release_image", network(), both(network(), given(release_image=f"{RELEASE}@{DIGEST}"))),
    ("proxy.unreachable", "fail", "proxy.example.test:3128", registry({"outcome": "refused"}, proxied(), start="proxy"), proxied()),
    ("proxy.refuses", "fail", "credentials", registry(stops("proxy", status=407), proxied()), proxied()),
    ("proxy.environment", "warn", f"api.{DOMAIN}", variables("localhost"), variables(f"localhost,.{DOMAIN}")),
    ("proxy.environment", "warn", f"api.{DOMAIN}", variables(f".api.{DOMAIN},.apps.{DOMAIN}"), variables(f"api.{DOMAIN},.apps.{DOMAIN}")),
]
# fmt: on
