"""Faults and healthy look-alikes for the installer's rules on install-config, by release."""

from tests.rules.site_changes import (
    DEFAULT_NETWORK,
    SECOND,
    ZERO_WORKERS,
    Rule,
    bundle,
    config,
    mirror,
    more,
    proxy,
    vips,
)
from tests.support.installer_output import certificate
from tests.support.site4 import HELPER, both, given, put


def release(minor, *steps):
    return both(given(version=f"4.{minor}"), *steps)


def platform(section):
    return config("none: {}", section)


def masters(count):
    return config("replicas: 3", f"replicas: {count}")


def networking(line):
    return config("networking:", f"networking:\n  {line}")


def capabilities(baseline, *added):
    return more(
        f"capabilities: {{baselineCapabilitySet: {baseline}, additionalEnabledCapabilities: [{', '.join(added)}]}}"
    )


def fencing(*credentials):
    return config("name: master", f"name: master\n  fencing: {{credentials: [{', '.join(credentials)}]}}")


def bmc(number, scheme="redfish+https"):
    return f"{{hostName: master{number}, username: admin, password: hunter2, address: '{scheme}://u:hunter2@bmc{number}/1'}}"


def dual_stack(*, is_ipv6_first=False):
    lists = {"- cidr: 192.0.2.0/24": "- cidr: fd00::/64", "- 172.30.0.0/16": "- fd02::/112"}
    lists["- cidr: 10.128.0.0/14\n      hostPrefix: 23"] = "- {cidr: 'fd01::/48', hostPrefix: 64}"
    return both(
        *(config(old, f"{new}\n    {old}" if is_ipv6_first else f"{old}\n    {new}") for old, new in lists.items())
    )


def baremetal(*keys, api=HELPER):
    return platform(f"baremetal: {{{', '.join((f'apiVIPs: [{api}], ingressVIPs: [{SECOND}]', *keys))}}}")


def vsphere(*keys):
    return platform(f"vsphere: {{{', '.join((f'apiVIPs: [{HELPER}], ingressVIPs: [{SECOND}]', *keys))}}}")


def join_subnet(cidr):
    return networking(f"ovnKubernetesConfig: {{ipv4: {{internalJoinSubnet: {cidr}}}}}")


def architectures(master, worker):
    return both(*(config(f"name: {n}", f"{'architecture: ' + a}\n{indent}name: {n}") for n, a, indent in (("master", master, "  "), ("worker", worker, "    "))))  # fmt: skip


AGENT = put("install/agent-config.yaml", "apiVersion: v1beta1\nkind: AgentConfig\nrendezvousIP: 192.0.2.21\n")
ARBITER = both(masters(2), more("arbiter: {replicas: 1}"))
FENCED = both(masters(2), fencing(bmc(0), bmc(1)))
SINGLE = both(masters(1), ZERO_WORKERS)
PREVIEW, CUSTOM = more("featureSet: TechPreviewNoUpgrade"), more("featureSet: CustomNoUpgrade")
ARM_WORKERS = both(baremetal(), architectures("amd64", "arm64"))
HOSTS = "hosts: [{name: a, bmc: {username: admin, password: hunter2}}]"
VCENTER = "vcenters: [{server: vc, user: admin, password: hunter2, datacenters: [dc]}]"
MIXED = both(platform("azure: {}"), more("publish: Mixed"))
SECOND_PODS = config("hostPrefix: 23", "hostPrefix: 23\n    - {cidr: 10.132.0.0/14, hostPrefix: 24}")
DISKS = config("name: master", "diskSetup: [{type: etcd}]")
STRAY_KEY_LINE = config("sshKey: ", "sshKey: |\n  second key\n  ")
CA, INDENTED_CA = certificate("ca"), certificate("other").replace("-----BEGIN", "  -----BEGIN")
OLD_VIPS = platform(f"baremetal: {{apiVIP: {HELPER}, ingressVIP: {SECOND}}}")
WRITTEN_DEFAULT = config("192.0.2.0/24", "10.0.0.0/16")
IN_PLACE = more("bootstrapInPlace: {installationDisk: /dev/vda}")

# fmt: off
RULES = [
    Rule("install_config.file", "fail", "baseDomain is given twice", more("baseDomain: example.test")),
    Rule("install_config.file", "fail", "bmc.password is given twice", baremetal("hosts: [{bmc: {password: hunter2, password: hunter2}}]"), baremetal(HOSTS)),
    Rule("install_config.file", "warn", "last one wins", release(9, more("baseDomain: example.test"))),
    Rule("install_config.file", "warn", "two spellings", more("basedomain: example.test")),
    Rule("install_config.file", "fail", "fisp", release(22, more("fisp: true")), release(22)),
    Rule("install_config.file", "warn", "fisp", release(30, more("fisp: true"))),
    Rule("install_config.file", "warn", "4.19 and later", release(18, ARBITER), release(19, ARBITER)),
    Rule("install_config.ssh_key", "fail", "not a public key", release(20, STRAY_KEY_LINE)),
    Rule("install_config.identity", "fail", "253", config("example.test", ".".join(["a" * 49] * 5) + ".a")),
    Rule("install_config.pools", "fail", "for AWS", config("name: worker", "name: edge"), both(platform("aws: {}"), config("name: worker", "name: edge"))),
    Rule("install_config.pools", "fail", "architecture", release(19, ARM_WORKERS), release(21, ARM_WORKERS)),
    Rule("install_config.pools", "warn", "not known", release(20, ARM_WORKERS)),
    Rule("install_config.pools", "fail", "architecture", release(22, baremetal(), architectures("arm64", "amd64"))),
    Rule("install_config.publish", "fail", "Azure", more("publish: Mixed"), both(MIXED, more("operatorPublishingStrategy: {ingress: Internal}"))),
    Rule("install_config.publish", "fail", "both or neither", more("operatorPublishingStrategy: {ingress: Internal}"), more("publish: External")),
    Rule("install_config.bootstrap_in_place", "fail", "installationDisk", both(SINGLE, more("bootstrapInPlace: {}")), both(SINGLE, IN_PLACE)),
    Rule("install_config.bootstrap_in_place", "warn", "is 3", IN_PLACE, both(AGENT, IN_PLACE), left_out=True),
    Rule("install_config.networks", "fail", "192.0.2.128/25", config("- cidr: 192.0.2.0/24", "- cidr: 192.0.2.0/24\n    - cidr: 192.0.2.128/25"), config("- cidr: 192.0.2.0/24", "- cidr: 192.0.2.0/25\n    - cidr: 192.0.2.128/25")),
    Rule("install_config.networks", "fail", "not a valid network", config("192.0.2.0/24", "192.0.2.0/255.255.255.0")),
    Rule("install_config.networks", "fail", "IPv6 comes first", release(19, dual_stack(is_ipv6_first=True)), release(21, dual_stack(is_ipv6_first=True))),
    Rule("install_config.host_prefix", "fail", "differ", release(19, SECOND_PODS)),
    Rule("install_config.host_prefix", "warn", "differ", release(18, SECOND_PODS)),
    Rule("install_config.host_prefix", "fail", "hostPrefix 12", both(config("OVNKubernetes", "Calico"), config("Prefix: 23", "Prefix: 12")), both(config("OVNKubernetes", "Calico"), config("Prefix: 23", "Prefix: 0")), left_out=True),
    Rule("install_config.network_type", "fail", "OpenShiftSDN", config("OVNKubernetes", "openshiftsdn"), release(14, config("OVNKubernetes", "openshiftsdn"))),
    Rule("install_config.network_type", "warn", "ovnkubernetes", config("OVNKubernetes", "ovnkubernetes"), release(19, config("OVNKubernetes", "ovnkubernetes"))),
    Rule("install_config.ovn_config", "fail", "512 nodes", release(18, join_subnet("100.65.0.0/23")), release(18, join_subnet("100.65.0.0/22"))),
    Rule("install_config.ovn_config", "fail", "network address", release(18, join_subnet("100.65.0.1/16")), left_out=True),
    Rule("install_config.ovn_config", "fail", "Calico", release(18, join_subnet("100.65.0.0/16"), config("OVNKubernetes", "Calico")), left_out=True),
    Rule("install_config.trust_bundle", "fail", "text after the last END", bundle(f"{CA}# the end\n"), bundle(f"# one\n{CA}\n# two\n{CA}\n\n")),
    Rule("install_config.trust_bundle", "fail", "blank line after", more("additionalTrustBundle: |+", *(f"  {line}" for line in CA.split("\n")), ""), bundle(CA.replace("\n", " \n"))),
    Rule("install_config.trust_bundle", "fail", "rejects", bundle(CA + INDENTED_CA), bundle(CA + CA)),
    Rule("install_config.trust_bundle", "fail", "leaves a certificate out", bundle(CA + INDENTED_CA + CA), bundle(CA)),
    Rule("install_config.file", "fail", "apiVIPs is a key of 4.12", release(11, baremetal()), release(11, OLD_VIPS)),
    Rule("install_config.file", "warn", "loadBalancer", release(12, baremetal("loadBalancer: {type: UserManaged}")), release(13, baremetal("loadBalancer: {type: UserManaged}"))),
    Rule("install_config.identity", "fail", "does not have external", release(13, platform("external: {}")), release(13, platform("external: {}\n  none: {}"))),
    Rule("install_config.mirrors", "fail", "imageContentSources", release(13, mirror("m.test/a")), release(14, mirror("m.test/a"))),
    Rule("install_config.pools", "warn", "AllNodes", more("cpuPartitioningMode: allnodes"), more("cpuPartitioningMode: AllNodes")),
    Rule("install_config.ssh_key", "warn", "other keys can log in", release(19, STRAY_KEY_LINE)),
    Rule("install_config.vips", "warn", "accepts that", both(DEFAULT_NETWORK, vsphere()), vsphere()),
    Rule("install_config.vips", "warn", "accepts that", both(WRITTEN_DEFAULT, vsphere()), vsphere()),
    Rule("install_config.vips", "fail", "agent-based", both(AGENT, DEFAULT_NETWORK, vsphere()), both(AGENT, vsphere())),
    Rule("install_config.vips", "fail", "one IP family", vips(f"{HELPER}, 192.0.2.7", SECOND), both(dual_stack(), vips(f"{HELPER}, 'fd00::5'", SECOND))),
    Rule("install_config.vips", "fail", "share", both(dual_stack(), vips(f"{HELPER}, 'fd00::5'", f"{SECOND}, 'fd00:0::5'")), vips(HELPER, SECOND)),
    Rule("install_config.vips", "fail", "empty", vips("''", "''"), left_out=True),
    Rule("install_config.vips", "fail", "not in apiVIPs", baremetal("apiVIP: 192.0.2.7"), baremetal(f"apiVIP: {HELPER}")),
    Rule("install_config.vips", "fail", "IPv6", both(dual_stack(), baremetal(api="'fd00::5'")), both(dual_stack(), baremetal(api=f"'fd00::5', {HELPER}"))),
    Rule("install_config.vips", "fail", "IPv6", release(20, dual_stack(), baremetal(api=f"'fd00::5', {HELPER}")), release(20, dual_stack(), baremetal())),
    Rule("install_config.vips", "fail", "Only one", vips(HELPER, ""), baremetal(api="")),
    Rule("install_config.mirrors", "fail", "full name", mirror("ocp/release"), mirror("'mirror:5000/ocp', mirror, localhost/a__b--c")),
    Rule("install_config.mirrors", "fail", "wildcard", mirror("'*.m.test'"), mirror("m.test")),
    Rule("install_config.mirrors", "fail", "NeverContactSource", release(21, mirror("m.test/a"), more("  sourcePolicy: Never")), release(21, mirror("m.test/a"), more("  sourcePolicy: NeverContactSource"))),
    Rule("install_config.mirrors", "fail", "no mirror", release(21, mirror(""), more("  sourcePolicy: NeverContactSource")), mirror("")),
    Rule("proxy.settings", "fail", "password in httpProxy", proxy("*", "http://u:hunter2%@proxy:3128"), proxy("*", "http://u:hunter2%25@$!@proxy:3128")),
    Rule("proxy.settings", "fail", "httpProxy", proxy("*", "http://bad%20name"), proxy("*", "'http://[fd00::1]:3128/'")),
    Rule("proxy.settings", "fail", "Example.test", proxy(".Example.test"), proxy(".example.test,FD00::/8\t")),
    Rule("proxy.settings", "fail", "internalJoinSubnet", release(18, join_subnet("100.65.0.0/16"), proxy("*", "http://100.65.0.9")), release(18, proxy("*", "http://100.65.0.9"))),
    Rule("install_config.capabilities", "fail", "Ingress", capabilities("None"), release(15, capabilities("None"))),
    Rule("install_config.capabilities", "warn", "4.16 to", both(given(version=""), capabilities("None")), both(given(version=""), capabilities("v4.16"))),
    Rule("install_config.capabilities", "fail", "OperatorLifecycleManager", capabilities("v4.14", "Ingress"), capabilities("v4.15", "Ingress")),
    Rule("install_config.capabilities", "fail", "missing", more("capabilities: {}"), capabilities("vCurrent")),
    Rule("install_config.capabilities", "fail", "only from 4.18", release(17, capabilities("v4.18")), release(22, capabilities("v4.18"))),
    Rule("install_config.capabilities", "fail", "Did you mean Console", capabilities("vCurrent", "Consle"), capabilities("vCurrent", "Console")),
    Rule("install_config.capabilities", "warn", "4.30", release(30, capabilities("vCurrent", "Novel")), left_out=True),
    Rule("install_config.capabilities", "fail", "platform baremetal", release(18, baremetal(), capabilities("None", "Ingress")), release(18, baremetal(), capabilities("None", "Ingress", "baremetal"))),
    Rule("install_config.capabilities", "fail", "CloudControllerManager", both(vsphere(), capabilities("v4.15", "Ingress")), both(platform("external: {}"), capabilities("v4.15", "Ingress"))),
    Rule("install_config.features", "fail", "Default", more("featureSet: Default"), PREVIEW),
    Rule("install_config.features", "fail", "LatencySensitive", more("featureSet: LatencySensitive"), release(15, more("featureSet: LatencySensitive"))),
    Rule("install_config.features", "warn", "OKD", release(22, more("featureSet: OKD")), release("22.0-okd-scos.1", more("featureSet: OKD"))),
    Rule("install_config.features", "fail", "CustomNoUpgrade", more("featureGates: [A=true]"), both(CUSTOM, more("featureGates: [A=true, B=0]"))),
    Rule("install_config.features", "fail", "NAME=true", both(CUSTOM, more("featureGates: [A=yes]")), CUSTOM),
    Rule("install_config.features", "fail", "HighlyAvailableArbiter", release(19, ARBITER), release(20, ARBITER)),
    Rule("install_config.features", "fail", "DualReplica", release(21, FENCED), release(21, FENCED, CUSTOM, more("featureGates: [DualReplica=true]"))),
    Rule("install_config.features", "fail", "MultiDiskSetup", release(21, DISKS), release(21, DISKS, PREVIEW)),
    Rule("install_config.features", "fail", "rhel-10", release(22, PREVIEW, more("osImageStream: rhel10")), release(22, PREVIEW, more("osImageStream: rhel-10"))),
    Rule("install_config.platform", "fail", "Mint", both(platform("azure: {}"), more("credentialsMode: Mint")), left_out=True),
    Rule("install_config.arbiter", "fail", "its default", release(22, masters(2), more("arbiter: {name: arbiter}")), release(22, ARBITER)),
    Rule("install_config.arbiter", "fail", "two masters", release(22, masters(1), more("arbiter: {replicas: 1}")), left_out=True),
    Rule("install_config.arbiter", "fail", "not vsphere", release(22, ARBITER, vsphere()), left_out=True),
    Rule("install_config.arbiter", "fail", "not none", release(20, ARBITER), release(20, ARBITER, baremetal())),
    Rule("install_config.fencing", "fail", "1 credential", release(22, masters(2), fencing(bmc(0))), release(22, FENCED)),
    Rule("install_config.fencing", "fail", "3 masters", release(22, fencing(bmc(0), bmc(1))), left_out=True),
    Rule("install_config.fencing", "fail", "Redfish", release(22, masters(2), fencing(bmc(0), bmc(1, "ipmi"))), left_out=True),
    Rule("install_config.fencing", "fail", "hostName master0", release(22, masters(2), fencing(bmc(0), bmc(0))), left_out=True),
    Rule("install_config.fencing", "fail", "no password", release(22, masters(2), fencing(bmc(0), bmc(1).replace("d: hunter2", "d: ''"))), left_out=True),
    Rule("install_config.fencing", "fail", "compute", release(22, config("name: worker", "name: worker\n    fencing: {}")), left_out=True),
    Rule("install_config.platform", "fail", "clusterNetworkMTU", networking("clusterNetworkMTU: 1400"), both(platform("aws: {}"), networking("clusterNetworkMTU: 1400"))),
    Rule("install_config.platform", "fail", "credentialsMode", more("credentialsMode: Manual"), both(platform("aws: {}"), more("credentialsMode: Manual"))),
    Rule("install_config.platform", "fail", "settings for vsphere", config("name: master", "platform: {vsphere: {}}"), both(vsphere(), config("name: master", "platform: {vsphere: {}}"))),
    Rule("install_config.platform", "fail", "UserManaged", baremetal("loadBalancer: {type: User}"), baremetal("loadBalancer: {type: UserManaged}")),
    Rule("install_config.platform", "fail", "UNMANAGED", baremetal("provisioningNetwork: UNMANAGED"), baremetal("provisioningNetwork: Unmanaged")),
    Rule("install_config.platform_section", "unknown", "hosts (line", baremetal(HOSTS), both(AGENT, baremetal("hosts: []"))),
    Rule("install_config.platform_section", "unknown", "no hosts", baremetal(), release(18, baremetal(), capabilities("None", "Ingress", "baremetal"))),
    Rule("install_config.platform_section", "unknown", "no apiVIPs", both(AGENT, baremetal(api="")), both(AGENT, baremetal())),
    Rule("install_config.platform_section", "unknown", "no vCenter", vsphere(), both(AGENT, vsphere())),
    Rule("install_config.platform_section", "unknown", "shiftready_installer_command", vsphere(VCENTER, "password: hunter2"), left_out=True),
    Rule("install_config.platform_section", "unknown", "regoin (line", platform("aws: {regoin: a}"), left_out=True),
    Rule("install_config.platform", "fail", "Azure Stack", both(platform("azure: {cloudName: AzureStackCloud}"), more("credentialsMode: Passthrough")), both(platform("azure: {cloudName: AzurePublicCloud}"), more("credentialsMode: Passthrough"))),
    Rule("install_config.platform_section", "unknown", "vsphere.cpus", both(AGENT, vsphere(), config("name: master", "platform: {vsphere: {cpus: 4}}")), left_out=True),
    Rule("install_config.platform_section", "unknown", "region", platform("external: {region: a}"), platform("external: {platformName: a}")),
    Rule("install_config.agent", "fail", "platform aws", both(AGENT, platform("aws: {}")), AGENT),
    Rule("install_config.agent", "fail", "nutanix", release(18, AGENT, vsphere(), config("vsphere", "nutanix")), release(19, AGENT, vsphere(), config("vsphere", "nutanix"))),
    Rule("install_config.agent", "fail", "s390x", both(AGENT, baremetal(), architectures("s390x", "s390x")), both(AGENT, architectures("s390x", "s390x"))),
    Rule("install_config.agent", "fail", "5 masters", release(17, AGENT, masters(5)), release(18, AGENT, masters(5))),
    Rule("install_config.agent", "fail", "6 masters", release(22, AGENT, masters(6)), masters(6), left_out=True),
    Rule("install_config.agent", "fail", "2 masters", release(18, AGENT, ARBITER), release(19, AGENT, ARBITER)),
    Rule("install_config.agent", "fail", "fencing", release(19, AGENT, FENCED), release(22, AGENT, FENCED)),
    Rule("install_config.agent", "fail", "one arbiter", release(22, AGENT, masters(2), more("arbiter: {replicas: 2}")), release(22, AGENT, ARBITER)),
    Rule("install_config.agent", "fail", "compute has 2", both(AGENT, masters(1)), both(AGENT, SINGLE)),
    Rule("install_config.agent", "fail", "none or external", both(AGENT, SINGLE, baremetal()), both(AGENT, SINGLE, platform("external: {}"))),
    Rule("install_config.agent", "fail", "Calico", both(AGENT, SINGLE, config("OVNKubernetes", "Calico")), both(AGENT, config("OVNKubernetes", "Calico"))),
    Rule("install_config.agent", "fail", "only be a single node", release(13, AGENT), release(14, AGENT)),
    Rule("install_config.agent", "fail", "featureSet", both(AGENT, PREVIEW), release(20, AGENT, PREVIEW)),
    Rule("install_config.agent", "fail", "oci", both(AGENT, platform("external: {platformName: oci}")), both(AGENT, platform("external: {platformName: oci, cloudControllerManager: External}"))),
    Rule("install_config.agent", "fail", "needs VIPs", release(19, AGENT, platform("vsphere: {}")), release(19, AGENT)),
    Rule("install_config.agent", "fail", "never starts", release(18, AGENT, platform("vsphere: {}")), release(18, AGENT)),
    Rule("install_config.agent", "fail", "no username", both(AGENT, vsphere("vCenter: vc")), both(AGENT, vsphere())),
    Rule("install_config.agent", "fail", "folder", both(AGENT, vsphere(VCENTER, "failureDomains: [{name: a}]")), both(AGENT, vsphere(VCENTER, "failureDomains: [{topology: {folder: /dc/vm/a}}]"))),
]
# fmt: on
