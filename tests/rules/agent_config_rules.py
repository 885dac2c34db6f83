"""Faults and healthy look-alikes for agent-config.yaml and its NMState."""

from tests.rules.site_changes import DHCP, HAPROXY, ZONE, Rule, config
from tests.support.agent_site import AGENT, NETWORKS, agent, first, host, last, manifests
from tests.support.site4 import CONFIG, NODES, append, both, edit, given, put, remove, without

ROUTERS = "option routers 192.0.2.1;"
ONLY_MANIFESTS = both(manifests, remove(AGENT), remove(CONFIG))
NONE = {"none": {}}
OCI = {"external": {"platformName": "oci", "cloudControllerManager": "External"}}
CLUSTER_INSTALL = "install/cluster-manifests/agent-cluster-install.yaml"
OWN_LB = config("  baremetal:\n", "  baremetal:\n    loadBalancer: {type: UserManaged}\n")
TWO_SUBNETS = config("  - cidr: 192.0.2.0/24\n", "  - cidr: 192.0.2.0/24\n  - cidr: 198.51.100.0/24\n")
ARBITER = both(
    given(version="4.20"),
    append(CONFIG, "arbiter: {name: arbiter, replicas: 1}"),
    append(AGENT, host(25, "arbiter0", "arbiter")),
)
SPARE = last("  networkConfig:", '  - {name: eno3, macAddress: "52:54:00:ab:23:03"}\n  networkConfig:')
NO_ROUTE = last(
    "    routes:\n      config:\n      - destination: 0.0.0.0/0\n        next-hop-address: 192.0.2.1\n        next-hop-interface: bond0.120\n",
    "",
)
NO_SERVER = last("    dns-resolver:\n      config:\n        server: [192.0.2.5]\n", "")
LEASES = last("        enabled: true\n", "        enabled: true\n        dhcp: true\n")
DUAL_STACK = both(
    config("  - cidr: 192.0.2.0/24\n", "  - cidr: 192.0.2.0/24\n  - cidr: 2001:db8::/64\n"),
    config("  - 172.30.0.0/16\n", "  - 172.30.0.0/16\n  - fd02::/112\n"),
)
WITH_IPV6 = both(
    *(
        edit(
            AGENT,
            f".{n}, prefix-length: 24}}\n",
            f".{n}, prefix-length: 24}}\n      ipv6: {{enabled: true, address: [{{ip: '2001:db8::{n}', prefix-length: 64}}]}}\n",
        )
        for n in (21, 22, 23)
    )
)


def link(text, change=last):
    return change("    dns-resolver:", f"    - {{{text}}}\n    dns-resolver:")


def storage(address, change=last):
    return link(
        f"name: bond0.200, type: vlan, vlan: {{base-iface: bond0, id: 200}}, ipv4: {{enabled: true, address: [{{ip: {address}, prefix-length: 24}}]}}",
        change,
    )


def top(line):
    return first("hosts:\n", f"{line}\nhosts:\n")


def hints(text):
    return first("  role:", f"  rootDeviceHints: {{{text}}}\n  role:")


def options(text, mode="802.3ad"):
    return first("mode: 802.3ad", f"mode: {mode}, options: {{{text}}}")


def dhcp(*reserved):
    hosts = (
        f"host m{n} {{ hardware ethernet 52:54:00:ab:{n}:01; fixed-address 192.0.2.{last}; }}\n" for n, last in reserved
    )
    return both(
        put(
            DHCP,
            f"subnet 192.0.2.0 netmask 255.255.255.0 {{ range 192.0.2.100 192.0.2.150; {ROUTERS} option domain-name-servers 192.0.2.5; }}\n{''.join(hosts)}",
        ),
        given(boot_files=[DHCP]),
    )


def rule(check, status, word, fault, healthy=None, *, left_out=False, **site):
    return Rule(check, status, word, agent(fault, **site), agent(healthy or both(), **site), left_out)


WITH_FILES = {"platform": NONE, "workers": 2, "files": ("lb_config", "dns_files")}
NO_BOOTSTRAP = both(without(HAPROXY, "bootstrap"), without(ZONE, "bootstrap"))

RULES = [
    rule("agent.file", "fail", "line 2", first("apiVersion", "stray\napiVersion"), first("apiVersion", "# stray\n---\napiVersion")),
    rule("agent.file", "fail", "additionalNTPSources", top("ntpSources: [192.0.2.5]"), top("additionalNtpSources: [192.0.2.5, ntp.example.test]")),
    rule("agent.file", "fail", "first column", first("rendezvousIP", "  rendezvousIP"), first("rendezvousIP", "  namespace: a\nrendezvousIP")),
    rule("agent.file", "fail", "given twice", last("- hostname", "  hostname")),
    rule("agent.file", "fail", "v1beta1", first("v1beta1", "v1"), first("v1beta1", "v1alpha1")),
    rule("agent.file", "fail", "192.0.2.21/24", first("IP: 192.0.2.21", "IP: 192.0.2.21/24")),
    rule("agent.file", "fail", "a_b", top("additionalNTPSources: [a_b.example.test]")),
    rule("agent.file", "fail", "a list", top("additionalNTPSources: 192.0.2.5")),
    rule("agent.file", "fail", "scheme", top("bootArtifactsBaseURL: www.example.test/boot"), top("bootArtifactsBaseURL: http://www.example.test/boot")),
    rule("agent.file", "fail", "control-plane", first("role: master", "role: control-plane"), first("  role: master\n", "")),
    rule("agent.file", "fail", "by-id", hints("deviceName: /dev/disk/by-id/wwn-1"), hints("deviceName: '/dev/disk/by-path/pci-0000:01:00.0'")),
    rule("agent.file", "fail", "wwnWithExtension", hints("wwnWithExtension: a"), hints("wwn: '0x1', minSizeGigabytes: 120, rotational: false")),
    rule("agent.file", "fail", "52:54:00:ab:21", first("ab:21:01", "ab:21"), first('"52:54:00:ab:21:01"', "52:54:00:12:21:01")),
    rule("agent.file", "fail", "multicast", first("52:54", "53:54")),
    rule("agent.file", "fail", "colons", first("52:54:00:ab:21:01", "52-54-00-ab-21-01"), first("ab:21:01", "AB:21:01")),
    rule("agent.file", "fail", "prefix-length", first("prefix-length", "prefix"), first("prefix-length: 24", "prefix-length: '24'")),
    rule("agent.file", "fail", "belongs at the top", first("    routes:", "      routes:"), first("      state: up", "      state: up\n      key-of-a-later-release: 1")),
    rule("agent.file", "fail", "enabled: true", first("        enabled: true\n", "")),
    rule("agent.file", "fail", "active-backup", first("802.3ad", "lacp"), first("802.3ad", "4")),
    rule("agent.file", "fail", "Rename", lambda plan: plan.files.update({"install/agent-config.yml": plan.files.pop(AGENT)}), put("install/agent-config.yml", "old")),
    rule("agent.file", "fail", "partition", hints("deviceName: /dev/sda1"), hints("deviceName: /dev/nvme0n1")),
    rule("agent.file", "fail", "arp_interval", options("miimon: 100, arp_interval: 50"), options("miimon: '140', arp_interval: 0")),
    rule("agent.file", "fail", "lacp_rate", options("lacp_rate: fast", "active-backup"), options("lacp_rate: fast, xmit_hash_policy: layer3+4")),
    rule("agent.file", "fail", "miimon", options("mii-mon: 100")),
    rule("agent.file", "fail", "desiredState", first("    interfaces:\n    - name: bond0\n", "    desiredState: {}\n    interfaces:\n    - name: bond0\n")),
    rule("agent.file", "fail", "labels", both(ONLY_MANIFESTS, edit(NETWORKS, "cluster: ocp", "cluster: old", 1))),
    rule("agent.file", "fail", "cluster-image-set.yaml", both(ONLY_MANIFESTS, remove("install/cluster-manifests/cluster-image-set.yaml"))),
    rule("agent.file", "warn", "sshPubKey", both(ONLY_MANIFESTS, edit(CLUSTER_INSTALL, "sshPublicKey", "sshPubKey"))),
    rule("agent.dhcp", "warn", "192.0.2.110", both(dhcp(), config("192.0.2.10", "192.0.2.110")), dhcp()),
    rule("agent.dhcp", "warn", "master2", both(dhcp((21, 21), (22, 22)), edit(DHCP, "range 192.0.2.100 192.0.2.150;", "")), dhcp((21, 21)), static=False),
    rule("boot.lease", "fail", "no gateway", both(dhcp((21, 21)), edit(DHCP, ROUTERS, "")), dhcp((21, 21)), static=False),
    rule("boot.lease", "fail", "no name server", both(dhcp((21, 21)), edit(DHCP, "option domain-name-servers 192.0.2.5;", "")), dhcp((21, 21)), static=False),
    rule("agent.rendezvous", "warn", "no master lists", dhcp((99, 21)), dhcp((21, 21)), static=False),
    rule("agent.same_link", "warn", "VLANs", last("id: 120", "id: 12")),
    rule("agent.same_link", "warn", "9000 on master2", last("type: bond", "type: bond\n      mtu: 9000"), last("type: vlan", "type: vlan\n      mtu: 1500")),
    rule("agent.interface", "warn", "MTU 9000", last("type: vlan", "type: vlan\n      mtu: 9000"), last("type: bond", "type: bond\n      mtu: 9000")),
    rule("agent.interface", "fail", "longer", link("name: storage-vlan-2000, vlan: {base-iface: bond0, id: 2000}"), link("name: eno1.2000-storage, vlan: {base-iface: eno1, id: 2000}")),
    rule("agent.route", "fail", "VIP", config("192.0.2.10", "192.0.2.1"), last("    - name: bond0.120\n", "    - {name: bond0.120, type: ovs-bridge}\n    - name: bond0.120\n")),
    rule("agent.route", "fail", "192.0.2.255", last("address: 192.0.2.1", "address: 192.0.2.255")),
    rule("address.overlap", "fail", "10.128.0.23", storage("10.128.0.23"), storage("10.9.0.23")),
    rule("hostname.invalid", "warn", "localhost", last("master2", "localhost")),
    rule("agent.replicas", "fail", "worker0", append(AGENT, host(31, "worker0", "worker"))),
    rule("agent.replicas", "fail", "master3", append(AGENT, host(24, "master3")), edit(AGENT, "  role: master\n", "")),
    rule("agent.replicas", "warn", "compute.replicas", config("replicas: 0", "replicas: 2"), both(config("replicas: 0", "replicas: 1"), append(AGENT, host(31, "extra", "''")))),
    rule("agent.mac", "fail", "52:54:00:ab:21:01", last("ab:23:01", "AB:21:01")),
    rule("agent.mac", "fail", "twice", first("ab:21:02", "ab:21:01")),
    rule("agent.mac", "fail", "master2", last("type: bond", "type: bond\n      mac-address: 52:54:00:AB:21:01"), last("type: bond", "type: bond\n      mac-address: 52:54:00:AB:23:01")),
    rule("agent.mac", "warn", "eno1", link("name: eno1, mac-address: '52:54:00:ab:99:01'"), link("name: eno1, mac-address: '52:54:00:AB:23:01'")),
    rule("agent.rendezvous", "fail", "192.0.2.29", first("IP: 192.0.2.21", "IP: 192.0.2.29"), first("rendezvousIP: 192.0.2.21\n", "")),
    rule("agent.rendezvous", "fail", "VIP", first("IP: 192.0.2.21", "IP: 192.0.2.10"), first("IP: 192.0.2.21", "IP: 192.0.2.23")),
    rule("agent.rendezvous", "fail", "worker1", first("IP: 192.0.2.21", "IP: 192.0.2.32"), both(first("IP: 192.0.2.21", "IP: 192.0.2.3"), first("ip: 192.0.2.21", "ip: 192.0.2.3")), workers=2),
    rule("agent.rendezvous", "fail", "outside", first("IP: 192.0.2.21", "IP: 198.51.100.21"), dhcp((21, 21)), static=False),
    rule("agent.rendezvous", "fail", "not set", first("rendezvousIP: 192.0.2.21\n", ""), dhcp((22, 21)), static=False),
    rule("agent.rendezvous", "fail", "No host", dhcp((21, 24), (22, 22), (23, 23)), dhcp((21, 21), (22, 22), (23, 23)), static=False),
    rule("agent.rendezvous", "warn", "no reservation", dhcp((22, 22)), dhcp((21, 21)), static=False),
    rule("agent.rendezvous", "unknown", "DHCP", both(), dhcp((21, 21)), static=False),
    rule("agent.image", "warn", "192.0.2.22", put("install/rendezvousIP", "192.0.2.22"), put("install/rendezvousIP", "192.0.2.21")),
    rule("agent.interface", "fail", "bond1", last("base-iface: bond0", "base-iface: bond1")),
    rule("agent.interface", "fail", "eno9", last("eno1, eno2]", "eno1, eno9]"), last("eno1, eno2]", "eno1]")),
    rule("agent.interface", "fail", "eth5", last("eno1, eno2]", "eno1, eno2, eth5]"), both(last("eno2]", "eno2, eth5]"), link("name: eth5, identifier: mac-address, mac-address: '52:54:00:ab:23:05'"))),
    rule("agent.interface", "warn", "eno3", last("eno1, eno2]", "eno1, eno2, eno3]"), both(SPARE, last("eno2]", "eno2, eno3]"))),
    rule("agent.interface", "warn", "ens3", link("name: ens3, ipv4: {enabled: true, dhcp: true}"), link("name: ens3, state: down")),
    rule("agent.interface", "warn", "eth5", both(last("eno2]", "eno2, eth5]"), given(version="4.14"))),
    rule("lb.member", "warn", "no bootstrap machine", both(without(ZONE, "bootstrap"), edit(HAPROXY, "192.0.2.20:6443", "bootstrap.ocp.example.test:6443 init-addr none"), without(HAPROXY, "192.0.2.20")), NO_BOOTSTRAP, **WITH_FILES),
    rule("agent.interface", "fail", "nic0", link("name: nic0, type: ethernet"), link("name: eno1, type: ethernet")),
    rule("agent.interface", "fail", "no ports", last(", port: [eno1, eno2]", ""), both(last(", port: [eno1, eno2]", ""), link("name: eno1, controller: bond0"))),
    rule("agent.interface", "fail", "Move the address", link("name: eno1, ipv4: {enabled: true, address: [{ip: 10.9.0.1, prefix-length: 24}]}"), link("name: eno1, ipv4: {enabled: false}")),
    rule("agent.route", "fail", "192.0.3.1", last("address: 192.0.2.1", "address: 192.0.3.1"), both(last("address: 192.0.2.1", "address: 192.0.3.1"), append(AGENT, "      - {destination: 192.0.3.1/32, next-hop-interface: bond0.120}"))),
    rule("agent.route", "warn", "192.0.2.23/28", last("length: 24", "length: 28"), last("length: 24", "length: 32")),
    rule("agent.route", "fail", "bond0.12", last("interface: bond0.120", "interface: bond0.12")),
    rule("agent.route", "fail", "has no address", last("interface: bond0.120", "interface: bond0")),
    rule("agent.route", "fail", "own address", last("address: 192.0.2.1", "address: 192.0.2.23")),
    rule("agent.route", "fail", "no default route", NO_ROUTE, both(NO_ROUTE, LEASES)),
    rule("agent.route", "fail", "main table", append(AGENT, "        table-id: 200"), append(AGENT, "        table-id: 254")),
    rule("agent.route", "warn", "eno3", both(NO_ROUTE, SPARE), SPARE),
    rule("agent.route", "fail", "2001:db8:1::1", both(WITH_IPV6, append(AGENT, "      - {destination: '::/0', next-hop-address: '2001:db8:1::1', next-hop-interface: bond0.120}")), both(WITH_IPV6, append(AGENT, "      - {destination: '::/0', next-hop-address: 'fe80::1', next-hop-interface: bond0.120}"))),
    rule("agent.name_server", "fail", "master2", NO_SERVER, both(NO_SERVER, LEASES)),
    rule("agent.name_server", "fail", "no name server", both(NO_SERVER, LEASES, last("dhcp: true", "dhcp: true\n        auto-dns: false"))),
    rule("agent.name_server", "fail", "IP family", last("[192.0.2.5]", "['2001:db8::5']"), last("[192.0.2.5]", "['2001:db8::5', 192.0.2.5]")),
    rule("agent.address", "fail", "no address", last("enabled: true", "enabled: false")),
    rule("agent.address", "fail", "192.0.2.255", last("192.0.2.23,", "192.0.2.255,")),
    rule("agent.address", "fail", "overlapping", storage("192.0.2.123"), storage("10.9.0.23")),
    rule("agent.address", "warn", "10.9.0.21", both(storage("10.9.0.21", first), storage("10.9.0.21")), both(storage("169.254.0.2", first), storage("169.254.0.2"))),
    rule("agent.address", "fail", "IPv6", DUAL_STACK, both(DUAL_STACK, WITH_IPV6)),
    rule("agent.address", "warn", "192.0.2.23/25", last("length: 24", "length: 25")),
    rule("agent.address", "fail", "gateway of master0", first("address: 192.0.2.1", "address: 192.0.2.23")),
    rule("agent.name_server", "fail", "own addresses", last("[192.0.2.5]", "[192.0.2.10]"), last("[192.0.2.5]", "[192.0.2.10, 192.0.2.5]")),
    rule("agent.name_server", "fail", "own addresses", last("[192.0.2.5]", "[192.0.2.21]"), masters=1, platform=NONE),
    rule("agent.interface", "warn", "eno3v0", link("name: eno3v0, ipv4: {enabled: true, dhcp: true}"), link("name: eno1v0, ipv4: {enabled: true, dhcp: true}")),
    rule("address.machine_network", "fail", "The rendezvous host", both(edit(AGENT, "192.0.2.21", "198.51.100.21"), first("192.0.2.1\n", "198.51.100.1\n")), platform=NONE),
    rule("agent.interface", "fail", "1380", both(DUAL_STACK, WITH_IPV6, last("type: bond", "type: bond\n      mtu: 1379")), both(DUAL_STACK, WITH_IPV6, last("type: bond", "type: bond\n      mtu: 1380"))),
    rule("agent.rendezvous", "warn", "arbiter", both(ARBITER, first("IP: 192.0.2.21", "IP: 192.0.2.25")), ARBITER, masters=2),
    rule("agent.cluster", "fail", "198.51.100.0/24", TWO_SUBNETS, both(DUAL_STACK, WITH_IPV6)),
    rule("agent.cluster", "fail", "need no entry", TWO_SUBNETS, platform=NONE),
    rule("agent.cluster", "fail", "several IPv4", both(DUAL_STACK, WITH_IPV6, TWO_SUBNETS, given(version="4.12")), both(TWO_SUBNETS, given(version="4.12")), left_out=True),
    rule("agent.cluster", "fail", "several IPv4", both(TWO_SUBNETS, ONLY_MANIFESTS), both(TWO_SUBNETS, OWN_LB, ONLY_MANIFESTS), left_out=True),
    rule("agent.cluster", "warn", "platform none", OWN_LB),
    rule("agent.cluster", "warn", "Oracle", both(), put("install/openshift/oci-ccm.yml", "kind: Namespace\n"), platform=OCI),
    rule("install_config.vips", "fail", "does not start", both(OWN_LB, config("192.0.2.10", "192.0.2.11"))),
    rule("agent.file", "fail", "no VIPs", both(ONLY_MANIFESTS, edit(CLUSTER_INSTALL, "  platformType: None\n", "")), ONLY_MANIFESTS, left_out=True, platform=NONE),
    rule("agent.file", "fail", "no VIPs", both(ONLY_MANIFESTS, edit(CLUSTER_INSTALL, "None", "VSphere")), both(ONLY_MANIFESTS, edit(CLUSTER_INSTALL, "None", "VSphere"), edit(CLUSTER_INSTALL, "  networking:\n", "  networking:\n    userManagedNetworking: true\n")), left_out=True, platform=NONE),
    # The hosts are the site's nodes.
    rule("address.duplicate", "fail", "192.0.2.22", last("192.0.2.23,", "192.0.2.22,")),
    rule("address.machine_network", "fail", "198.51.100.23", both(last("192.0.2.23,", "198.51.100.23,"), last("192.0.2.1\n", "198.51.100.1\n")), storage("10.9.0.23")),
    rule("address.machine_network", "warn", "198.51.100.23", both(last("192.0.2.23,", "198.51.100.23,"), last("192.0.2.1\n", "198.51.100.1\n")), platform=NONE),
    rule("install_config.vips", "fail", "master2", last("192.0.2.23,", "192.0.2.11,")),
    rule("hostname.duplicate", "fail", "master1", last("master2", "master1"), last("hostname: master2\n  ", "")),
    rule("hostname.invalid", "fail", "Master2", last("master2", "Master2"), last("master2", "master2.ocp.example.test")),
    rule("lb.control_plane_pool", "fail", "master1", both(NO_BOOTSTRAP, without(HAPROXY, "master1", ":6443")), NO_BOOTSTRAP, **WITH_FILES),
    rule("dns.node_record", "warn", "192.0.2.33", both(NO_BOOTSTRAP, last("192.0.2.32,", "192.0.2.33,")), NO_BOOTSTRAP, **WITH_FILES),
    rule("boot.address", "fail", "192.0.2.24", both(given(nodes=NODES[1:4]), last("192.0.2.23,", "192.0.2.24,")), given(nodes=NODES[1:4])),
    rule("install_config.file", "fail", "install-config.yaml", remove("install/install-config.yaml")),
]  # fmt: skip
