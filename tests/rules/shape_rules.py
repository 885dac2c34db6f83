"""The rules for an arbiter, a single node, dual stack, and the records of an agent-based install."""

import re

from tests.rules.site_changes import DHCP, HAPROXY, PXE, REVERSE, ZERO_WORKERS, ZONE, Rule, config, more
from tests.support.agent_site import AGENT as AGENT_CONFIG
from tests.support.agent_site import agent
from tests.support.installer_output import DOMAIN, ignition_files
from tests.support.site4 import CONFIG, FILES, NODES, append, both, edit, generated, given, put, without

ARBITER_POOL = both(
    given(version="4.22"), config("replicas: 3", "replicas: 2"), more("arbiter: {name: arbiter, replicas: 1}")
)
ARBITER_ENTRY = append(PXE, FILES[PXE].rpartition("\n\n")[2].replace("worker", "arbiter"))
NAMED_AS_MASTER = both(ARBITER_POOL, without(HAPROXY, "master2"), ARBITER_ENTRY)
ARBITER = both(NAMED_AS_MASTER, *(edit(name, "master2", "arbiter0") for name in (ZONE, REVERSE, DHCP)))
NO_THIRD = both(*(without(name, "master2") for name in (HAPROXY, ZONE, REVERSE, DHCP)))
WITH_ARBITER = [
    {**node, "name": "arbiter0", "role": "arbiter"} if node["name"] == "master2" else node for node in NODES
]


_FENCES = ", ".join(
    f"{{hostname: master{n}, address: 'redfish+https://192.0.2.20{n}/redfish/v1/Systems/1', username: u, password: hunter2}}"
    for n in range(2)
)
FENCING = both(given(version="4.22"), config("replicas: 3", f"replicas: 2\n  fencing: {{credentials: [{_FENCES}]}}"))

IN_PLACE_FILE, SCRIPT = "bootstrap-in-place-for-live-iso.ign", "make-iso.sh"
SNO = {"name": "sno", "role": "master", "address": "192.0.2.21"}
_HEAD = FILES[ZONE].partition("api IN")[0]


def endpoints(api, apps=None, labels=("api", "api-int")):
    kind = "AAAA" if ":" in api else "A"
    return append(ZONE, *(f"{label} IN {kind} {api}" for label in labels), f"*.apps IN {kind} {apps or api}")


ONLY_DNS = both(given(lb_config=[], boot_files=[], dns_files=[ZONE]), put(ZONE, _HEAD))
ONE_MASTER = both(ZERO_WORKERS, config("replicas: 3", "replicas: 1"), ONLY_DNS, endpoints(SNO["address"]))


def in_place(disk="/dev/sda"):
    return both(ONE_MASTER, more(f"bootstrapInPlace: {{installationDisk: '{disk}'}}"))


def single_node_files(**settings):
    """As after `create single-node-ignition-config`."""

    def step(plan):
        made = ignition_files(plan.files.pop(CONFIG), **settings)
        plan.files |= {f"install/{IN_PLACE_FILE}": made["bootstrap.ign"], "install/worker.ign": made["worker.ign"]}

    return step


def script(arguments):
    return both(put(SCRIPT, f"#!/bin/sh\ncoreos-installer {arguments}\n"), given(boot_files=[SCRIPT]))


def live_menu(arguments):
    line = f"initrd=live-initramfs.img,live-rootfs.img ignition.config.url=http://192.0.2.5/{IN_PLACE_FILE} {arguments}"
    return both(put(PXE, f"LABEL sno\n  KERNEL live-kernel\n  APPEND {line}\n"), given(boot_files=[PXE]))


EMBEDDED = script(f"iso ignition embed -fi install/{IN_PLACE_FILE} rhcos-live.iso")


def to_disk(device):
    return script(f"iso customize --dest-device {device} --dest-ignition {IN_PLACE_FILE} rhcos-live.iso")


DUAL = both(
    config("- cidr: 192.0.2.0/24", "- cidr: 192.0.2.0/24\n    - cidr: 2001:db8::/64"),
    config("hostPrefix: 23", "hostPrefix: 23\n    - cidr: fd01::/48\n      hostPrefix: 64"),
    config("- 172.30.0.0/16", "- 172.30.0.0/16\n    - fd02::/112"),
)
IPV6_ONLY = both(
    config("192.0.2.0/24", "2001:db8::/64"),
    config("10.128.0.0/14", "fd01::/48"),
    config("hostPrefix: 23", "hostPrefix: 64"),
    config("172.30.0.0/16", "fd02::/112"),
)
NODES6 = [{**node, "address": node["address"].replace("192.0.2.", "2001:db8::")} for node in NODES]
NODE_AAAA = append(ZONE, *(f"{node['name']} IN AAAA {node['address']}" for node in NODES6))
DUAL_NODES = [{**one, "address": [one["address"], other["address"]]} for one, other in zip(NODES, NODES6)]
DUAL_DNS = both(DUAL, endpoints("2001:db8::5"), NODE_AAAA)
BINDS_BOTH = both(*(edit(HAPROXY, f"*:{port}\n", f":::{port} v4v6\n") for port in (6443, 22623, 443, 80)))
_SECTIONS = FILES[HAPROXY][FILES[HAPROXY].index("listen api") :].replace("listen ", "listen v6-")
SECOND_LISTENERS = append(
    HAPROXY, re.sub(r"(\w+) 192.0.2.(\d+)", r"\1-v6 [2001:DB8:0::\2]", _SECTIONS).replace("*", "[2001:db8:0:0::5]")
)
DUAL_VIPS = both(
    DUAL,
    ONLY_DNS,
    config("none: {}", "vsphere: {apiVIPs: [192.0.2.10, '2001:DB8::10'], ingressVIPs: [192.0.2.11, '2001:db8::11']}"),
    endpoints("192.0.2.10", "192.0.2.11", ["api"]),
)
VIP_AAAA = endpoints("2001:db8:0:0:0:0:0:10", "2001:db8::11", ["api"])
DUAL_SNO = both(in_place(), DUAL, given(nodes=[{**SNO, "address": [SNO["address"], "2001:db8::21"]}]))
IPV6_SITE = both(IPV6_ONLY, ONLY_DNS, given(nodes=NODES6), NODE_AAAA)


NO_PLATFORM, OKD = {"none": {}}, given(version="4.15.0-0.okd-2024-03-10-010116")
AGENT = agent(ONLY_DNS, endpoints("192.0.2.5"), workers=2, platform=NO_PLATFORM)
AGENT_SNO = agent(ONLY_DNS, endpoints(SNO["address"]), masters=1, platform=NO_PLATFORM)
AGENT_VIPS = agent(ONLY_DNS, endpoints("192.0.2.10", "192.0.2.11", ["api"]))
SEARCHES = edit(AGENT_CONFIG, "server: [192.0.2.5]", "server: [192.0.2.5]\n        search: [corp.test]")


def corp_zone(record):
    zone = put("corp.zone", f"{_HEAD.replace(DOMAIN, 'corp.test')}{record} IN A 192.0.2.99\n")
    return both(zone, given(dns_files=[ZONE, "corp.zone"]))


def pointer(name):
    head = FILES[REVERSE].partition("20 IN")[0]
    return both(put(REVERSE, f"{head}21 IN PTR {name}.\n"), given(dns_files=[ZONE, REVERSE]))


def forwarding(api, apps):
    """An HAProxy without port 22623."""
    sections = (
        f"listen p{port}\n  bind *:{port}\n  server one {address}:{port} check\n"
        for port, address in ((6443, api), (443, apps), (80, apps))
    )
    return both(put(HAPROXY, FILES[HAPROXY].partition("listen api")[0] + "".join(sections)), given(lb_config=[HAPROXY]))


TO_THE_NODE = both(edit(ZONE, SNO["address"], "192.0.2.5"), forwarding(SNO["address"], SNO["address"]))
WITH_WORKER = given(nodes=[SNO, NODES[-1]])
BEFORE_VIPS = both(agent(ONLY_DNS, endpoints("192.0.2.5", labels=["api"])), forwarding("192.0.2.10", "192.0.2.11"))
CATCH_ALL = append(ZONE, "* IN A 192.0.2.99")

# fmt: off
RULES = [
    Rule("lb.listener", "fail", "22623", both(in_place(), TO_THE_NODE, WITH_WORKER), both(in_place(), TO_THE_NODE)),
    Rule("dns.entrance_target", "warn", "does not pass port 6443", both(BEFORE_VIPS, edit(HAPROXY, ".10:", ".11:")), BEFORE_VIPS),
    Rule("dns.entrance_target", "warn", "does not pass port 443", both(BEFORE_VIPS, edit(HAPROXY, "*:443", "192.0.2.6:443")), BEFORE_VIPS),
    Rule("dns.entrance_target", "warn", "passthrough", both(BEFORE_VIPS, edit(HAPROXY, "*:6443", "*:6443 ssl crt /a.pem")), BEFORE_VIPS),
    Rule("install_config.arbiter_nodes", "warn", "no arbiter", both(ARBITER_POOL, NO_THIRD, ARBITER_ENTRY), ARBITER),
    Rule("install_config.arbiter_nodes", "warn", "arbiter.ign", both(ARBITER, put(PXE, FILES[PXE])), NAMED_AS_MASTER),
    Rule("install_config.arbiter_nodes", "fail", "arbiter0", given(nodes=WITH_ARBITER), append(ZONE, "db-arbiter IN A 192.0.2.77"), left_out=True),
    Rule("lb.control_plane_pool", "warn", "Arbiters never", both(ARBITER, edit(HAPROXY, "22:6443 check", "22:6443 check\n  server arbiter0 192.0.2.23:6443")), ARBITER),
    Rule("boot.ignition", "fail", "an arbiter machine", both(ARBITER, edit(PXE, "arbiter.ign", "master.ign")), ARBITER),
    Rule("system.disk", "fail", "An arbiter node", both(ARBITER, given(nodes=[{**WITH_ARBITER[3], "disk_gb": 40}])), both(ARBITER, given(nodes=[{**WITH_ARBITER[3], "disk_gb": 50}]))),
    Rule("install_config.in_place_disk", "fail", "not a whole disk", in_place("/dev/nvme0n1p1"), in_place("/dev/nvme0n1")),
    Rule("install_config.in_place_disk", "fail", "under /dev", in_place("sda"), in_place("--copy-network /dev/sda")),
    Rule("install_config.in_place_disk", "fail", "filled in", in_place("/dev/disk/by-id/<disk_id>"), in_place("/dev/disk/by-id/wwn-0x5000c500")),
    Rule("install_config.in_place_disk", "fail", "/dev/sda4", in_place("/dev/sda4"), more("bootstrapInPlace: {installationDisk: /dev/sda4}"), left_out=True),
    Rule("ignition.in_place", "warn", "ignition-configs", both(in_place(), generated()), both(in_place(), single_node_files())),
    Rule("certs.expired", "fail", "ISO image", both(in_place(), single_node_files(hours_old=30)), both(in_place(), single_node_files())),
    Rule("boot.in_place", "fail", "cannot overwrite", both(in_place(), to_disk("/dev/sda")), both(in_place(), to_disk("/dev/sdb"))),
    Rule("boot.in_place", "warn", "If that is", both(in_place("/dev/disk/by-id/x"), to_disk("/dev/sda")), both(in_place(), script(f"iso customize --live-ignition {IN_PLACE_FILE} a.iso"))),
    Rule("boot.in_place", "warn", "a master machine", both(in_place(), script("iso ignition embed -i master.ign a.iso")), both(in_place(), EMBEDDED)),
    Rule("boot.in_place", "fail", "installationDisk", both(ONE_MASTER, EMBEDDED), both(in_place(), single_node_files(), EMBEDDED)),
    Rule("boot.in_place", "fail", "ignition.firstboot", both(in_place(), live_menu("ignition.platform.id=metal")), both(in_place(), live_menu("ignition.firstboot ignition.platform.id=metal"))),
    Rule("dns.entrance", "fail", "its own API", both(in_place(), without(ZONE, "api-int")), both(AGENT_SNO, without(ZONE, "api-int"))),
    Rule("dns.entrance_target", "warn", "machineNetwork", both(in_place(), edit(ZONE, "int IN A 192.0.2.", "int IN A 198.51.100.")), both(in_place(), edit(ZONE, "api IN A 192.0.2.", "api IN A 198.51.100."))),
    Rule("dns.entrance_target", "warn", "2001:db8::99", both(DUAL_VIPS, endpoints("2001:db8::99", "2001:db8::11", ["api"])), both(DUAL_VIPS, VIP_AAAA)),
    Rule("dns.entrance_target", "warn", "2001:db8::22", both(DUAL_SNO, endpoints("2001:db8::22")), both(DUAL_SNO, given(nodes=[SNO]), endpoints("2001:db8::22"))),
    Rule("dns.ip_family", "warn", "2001:db8::10", DUAL_VIPS, both(DUAL_VIPS, VIP_AAAA)),
    Rule("dns.ip_family", "warn", "*.apps", both(DUAL_DNS, without(ZONE, "*.apps", "AAAA")), DUAL),
    Rule("dns.ip_family", "fail", "only IPv6", both(IPV6_SITE, endpoints("192.0.2.5")), both(IPV6_SITE, endpoints("2001:db8::5"))),
    Rule("dns.routes", "warn", "2001:db8::7", both(DUAL_DNS, append(ZONE, "oauth-openshift.apps IN A 192.0.2.5", " IN AAAA 2001:db8::7")), both(DUAL_DNS, append(ZONE, "oauth-openshift.apps IN A 192.0.2.5"))),
    Rule("dns.node_record", "warn", "2001:db8::42", both(DUAL_DNS, given(nodes=DUAL_NODES), edit(ZONE, "::22", "::42")), both(DUAL, given(nodes=DUAL_NODES))),
    Rule("dns.pointer", "warn", "2001:db8::21", both(IPV6_SITE, given(dns_files=[ZONE, REVERSE])), DUAL_DNS),
    Rule("lb.ip_family", "warn", "no listener", both(DUAL_DNS, edit(HAPROXY, "*:", "192.0.2.5:")), both(DUAL_DNS, BINDS_BOTH)),
    Rule("lb.ip_family", "warn", "master1", both(DUAL_DNS, SECOND_LISTENERS, without(HAPROXY, "master1-v6", "6443")), both(DUAL_DNS, SECOND_LISTENERS)),
    Rule("dns.entrance", "fail", "never starts", both(AGENT, without(ZONE, "api-int")), AGENT_VIPS),
    Rule("dns.entrance", "fail", "agent wait-for", both(AGENT_VIPS, without(ZONE, "api IN")), AGENT),
    Rule("dns.entrance", "warn", "the install completes", both(AGENT_SNO, without(ZONE, "*.apps")), AGENT_SNO),
    Rule("dns.entrance", "warn", "On OKD", both(AGENT_SNO, OKD, without(ZONE, "api-int")), both(AGENT_SNO, OKD)),
    Rule("dns.catch_all", "fail", "DNS wildcard", both(AGENT_VIPS, append(ZONE, "* IN A 192.0.2.11")), AGENT_VIPS),
    Rule("resolver.search_wildcard", "fail", "corp.test", both(AGENT_VIPS, SEARCHES, corp_zone("*")), both(AGENT_VIPS, SEARCHES, corp_zone("www"))),
    Rule("dns.entrance_target", "fail", "must not point at", both(AGENT, edit(ZONE, "apps IN A 192.0.2.5", "apps IN A 192.0.2.31")), AGENT_SNO),
    Rule("dns.node_record", "warn", "192.0.2.99", both(AGENT_VIPS, append(ZONE, "master0 IN A 192.0.2.99")), both(AGENT, SEARCHES, corp_zone("master0"))),
    Rule("dns.pointer", "warn", "printer.corp.test", both(AGENT_VIPS, pointer("printer.corp.test")), both(AGENT_VIPS, pointer("ip-192-0-2-21.corp.test"))),
    Rule("dns.pointer", "warn", "MAC address", both(AGENT, pointer(f"master0.{DOMAIN}"), edit(AGENT_CONFIG, "hostname: master1\n  ", "")), both(AGENT, pointer(f"master0.{DOMAIN}"))),
]
# fmt: on

HEALTHY = {
    "arbiter": ARBITER,
    "arbiter, listed": both(ARBITER, given(nodes=WITH_ARBITER)),
    "arbiter named as a master": NAMED_AS_MASTER,
    "in place": both(in_place(), EMBEDDED),
    "in place, generated": both(
        in_place(), single_node_files(), EMBEDDED, given(nodes=[SNO]), pointer(f"sno.{DOMAIN}")
    ),
    "in place, behind a helper": both(in_place(), edit(ZONE, "192.0.2.21", "192.0.2.5"), pointer(f"sno.{DOMAIN}")),
    "dual stack with only A records": DUAL,
    "dual stack, one listener": both(DUAL_DNS, BINDS_BOTH),
    "dual stack, two listeners": both(DUAL_DNS, SECOND_LISTENERS),
    "dual stack, two listeners and no AAAA for the nodes": both(DUAL, endpoints("2001:db8::5"), SECOND_LISTENERS),
    "dual stack, VIPs": both(DUAL_VIPS, VIP_AAAA),
    "dual stack, single node": both(DUAL_SNO, endpoints("2001:db8::21")),
    "agent, no records for the hosts": AGENT,
    "agent, VIPs": AGENT_VIPS,
    "agent, a load balancer in front of the VIPs": BEFORE_VIPS,
    "agent, single node behind a load balancer": both(AGENT_SNO, TO_THE_NODE),
    "agent, single node": both(AGENT_SNO, without(ZONE, "api-int")),
    "two masters with fencing": both(FENCING, NO_THIRD),
    "IPv6 only": both(IPV6_SITE, endpoints("2001:db8::5")),
}
