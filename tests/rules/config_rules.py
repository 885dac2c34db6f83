"""Faults and healthy look-alikes for install-config and Ignition files, on OpenShift 4."""

from tests.rules.site_changes import (
    COMPACT,
    DEFAULT_NETWORK,
    DHCP,
    HAPROXY,
    IPXE,
    LISTED,
    MASTER0_API,
    PRIVATE,
    SECOND,
    STATE,
    STATIC,
    ZERO_WORKERS,
    ZONE,
    Rule,
    bundle,
    config,
    mirror,
    more,
    proxy,
    schedulable,
    vips,
)
from tests.support.fake_site import live, network
from tests.support.installer_output import AUTH, certificate, state_file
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

WEB_ROOT = both(generated(), generated(folder="install/html"), put("install/web.conf", "Listen 8080\nDocumentRoot /var/www/html\n"))  # fmt: skip
_LOCAL = "The install directory's copy stands in, and is named. ignition.served reports one that was not fetched."
_RECOGNISING = "A visit only helps to tell which node, pod or member a host is. The inventory's name stands in."
NOT_RELIED_ON = [
    *(
        (check, f"postflight/seen/replies/{name}", "It looks through the API's other replies only for an error.")
        for check in ("cluster.api", "cluster.api_trust", "cluster.access")
        for name in ("[!h]*", "hosted_pods")
    ),
    *(
        ("certs.near_expiry", f"postflight/seen/{kind}", "It claims only the certificates that it names.")
        for kind in ("calls/*", "replies/*", "client_certificates")
    ),
    *(
        (check, "hosts/*", _RECOGNISING)
        for check in (
            "cluster.node_missing",
            "cluster.control_plane",
            "certs.pending_requests",
            "etcd.health",
            "etcd.members",
        )
    ),
    *(
        (check, f"hosts/*/{piece}", _RECOGNISING)
        for check in ("etcd.listen_address", "ports.listening")
        for piece in ("survey/identity", "survey/ip addr", "rehearsal/hostname -f")
    ),
    ("time.clock", "hosts/*", "It names the clocks that it compared, and a host without a visit is a gap of its own."),
    ("cluster.master_api", "hosts/*/rehearsal/hostname -f", "It names the URL that answered."),
    *(
        (check, "openshift4/network/fetched/*", _LOCAL)
        for check in (
            "certs.expired",
            "ignition.pointer",
            "ignition.same_run",
            "ignition.spec",
            "time.certificates",
            "time.clock",
        )
    ),
]

PLACEHOLDER = config(f'quay.io":{{"auth":"{AUTH}', 'fake":{"auth":"bar')
ONE_MASTER = config("replicas: 3", "replicas: 1")
SINGLE_SDN = both(
    ONE_MASTER,
    config("OVNKubernetes", "OpenShiftSDN"),
    given(version="4.14", lb_config=[], dns_files=[], boot_files=[]),
)
WITH_ARBITER = both(config("replicas: 3", "replicas: 2"), more("arbiter: {name: arbiter, replicas: 1}"))
FOURTH_RECORD = append(ZONE, "master3 IN A 192.0.2.24")
SECOND_ADDRESS = append(ZONE, "bootstrap IN A 198.51.100.20")
NAMED = given(nodes=[{"name": each["name"]} for each in NODES])
IPV6_RECORD = append(ZONE, "master0 IN AAAA 2001:db8::21")
DUAL_STACK = both(
    config("- cidr: 192.0.2.0/24", "- cidr: 192.0.2.0/24\n    - cidr: fd00::/64"),
    config("- 172.30.0.0/16", "- 172.30.0.0/16\n    - fd02::/112"),
)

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
    Rule("install_config.identity", "fail", "a dot", both(config("name: ocp", "name: a.b"), config("none", "vsphere")), config("name: ocp", "name: a.b")),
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
    Rule("install_config.trust_bundle", "fail", "truncated", bundle(certificate("ca")[:200]), bundle(certificate("ca"))),
    Rule("install_config.trust_bundle", "fail", "expired", both(mirror("m.test/a"), bundle(certificate("ca", 30))), both(mirror("m.test/a"), bundle(certificate("ca")))),
    Rule("install_config.trust_bundle", "warn", "unknown authority", mirror("m.test/a"), both(mirror("m.test/a"), bundle(certificate("ca")))),
    Rule("install_config.trust_bundle", "fail", "comment inside a PEM block", bundle(certificate("ca").replace("\n-----END", "\n# the end\n-----END")), bundle(f"# -----BEGIN here\n{certificate('ca')}")),
    Rule("install_config.trust_bundle", "warn", "may not trust", bundle(certificate("ca").replace("-----\n", "-----\n# name: ca\n", 1)), bundle(certificate("ca").replace("\n", "   \n"))),
    Rule("install_config.trust_bundle", "warn", "expired", bundle(certificate("old", 30) + certificate("ca")), bundle(certificate("ca", 30) + certificate("ca"))),
    Rule("install_config.pull_secret", "warn", "m.test:5000", both(mirror("m.test:5000/ocp"), config('"quay.io"', '"m.test:5000/"')), both(mirror("m.test:5000/ocp"), config('"quay.io"', '"https://m.test:5000/v2/"'))),
    Rule("install_config.pull_secret", "warn", "quay.io", config('"quay.io"', '"quay.io/other"'), config('"quay.io"', '"quay.io/openshift-release-dev"')),
    Rule("install_config.pull_secret", "warn", "OKD", PLACEHOLDER, both(PLACEHOLDER, given(version="4.13.0-0.okd-2023"))),
    Rule("install_config.pull_secret", "unknown", "placeholder", both(PLACEHOLDER, given(version="")), given(version="")),
    Rule("install_config.networks", "fail", "Docker", both(config("172.30.0.0/16", "172.17.0.0/16"), given(version="4.5")), config("172.30.0.0/16", "172.17.0.0/16")),
    Rule("install_config.network_type", "unknown", "Calico", config("OVNKubernetes", "Calico")),
    Rule("install_config.network_type", "warn", "OVN", config("OVNKubernetes", "OVN")),
    Rule("install_config.network_type", "warn", "single node", both(SINGLE_SDN, more("bootstrapInPlace: {installationDisk: /dev/vda}")), SINGLE_SDN),
    Rule("install_config.reserved_network", "warn", "your manifests", both(put(STATE, state_file(FILES[CONFIG].replace("10.128.0.0", "100.64.0.0"))), remove(CONFIG))),
    Rule("install_config.vips", "fail", "outside", both(DEFAULT_NETWORK, vips(HELPER, SECOND), config("vsphere", "baremetal")), vips(HELPER, SECOND)),
    Rule("install_config.replicas", "warn", "has 3", both(ONE_MASTER, given(dns_files=[], boot_files=[])), given(dns_files=[], boot_files=[])),
    Rule("install_config.replicas", "warn", "has 3", both(ONE_MASTER, given(lb_config=[], boot_files=[])), given(lb_config=[], boot_files=[])),
    Rule("install_config.replicas", "warn", "has 3", both(ONE_MASTER, given(lb_config=[], dns_files=[], boot_files=[DHCP])), given(lb_config=[], dns_files=[], boot_files=[DHCP])),
    Rule("install_config.replicas", "warn", "has 3", both(ONE_MASTER, given(lb_config=[], dns_files=[], boot_files=[IPXE])), given(lb_config=[], dns_files=[], boot_files=[IPXE])),
    Rule("install_config.replicas", "warn", "has 4", both(FOURTH_RECORD, given(lb_config=[])), FOURTH_RECORD),
    Rule("install_config.replicas", "warn", "has 4", edit(HAPROXY, MASTER0_API, f"{MASTER0_API}\n  server master3 192.0.2.24:6443 check")),
    Rule("install_config.replicas", "warn", "has 3", config("replicas: 3", "replicas: 5")),
    Rule("install_config.replicas", "warn", "has 3", config("replicas: 3", "replicas: 2"), both(WITH_ARBITER, edit(HAPROXY, "master2", "arbiter0"), given(dns_files=[], boot_files=[]))),
    Rule("install_config.replicas", "warn", "none for master2", both(STATIC, without(IPXE, "master2")), STATIC),
    Rule("install_config.replicas", "warn", "records for only 2", both(without(ZONE, "master2"), given(dns_files=[ZONE], boot_files=[])), given(dns_files=[ZONE], boot_files=[])),
    Rule("install_config.replicas", "warn", "has 1", both(WITH_ARBITER, edit(HAPROXY, "master2", "arbiter0"), without(HAPROXY, "master1"), given(dns_files=[], boot_files=[]))),
    Rule("install_config.mirrors", "fail", "https://", mirror("'https://m.test/ocp'"), mirror("'m.test:5000/ocp4/openshift-4'")),
    Rule("install_config.mirrors", "fail", "Both", both(mirror("m.test/a"), mirror("m.test/a", "imageContentSources")), mirror("m.test/a", "imageContentSources")),
    Rule("install_config.mirrors", "fail", "does not support", both(mirror("m.test/a"), given(version="4.10")), mirror("m.test/a")),
    Rule("install_config.networks", "fail", "192.0.2.0/24", config("192.0.2.0/24", "192.0.2.5/24")),
    Rule("install_config.networks", "fail", "not a valid network", config("192.0.2.0/24", "192.0.2.0")),
    Rule("install_config.networks", "fail", "overlap", config("172.30.0.0/16", "10.130.0.0/16"), config("172.30.0.0/16", "10.132.0.0/16")),
    Rule("install_config.networks", "fail", "family", config("- 172.30.0.0/16", "- 172.30.0.0/16\n    - fd02::/112")),
    Rule("install_config.host_prefix", "fail", "hostPrefix 12", config("Prefix: 23", "Prefix: 12"), config("hostPrefix: 23", "hostSubnetLength: 9")),
    Rule("install_config.host_prefix", "warn", "128", config("Prefix: 23", "Prefix: 26"), config("Prefix: 23", "Prefix: 25")),
    Rule("install_config.host_prefix", "fail", "4 of 5", config("/14", "/21"), config("/14", "/20")),
    Rule("install_config.network_type", "fail", "OpenShiftSDN", config("OVNKubernetes", "OpenShiftSDN"), both(config("OVNKubernetes", "OpenShiftSDN"), given(version="4.14"))),
    Rule("install_config.network_type", "warn", "shiftready_version", both(config("OVNKubernetes", "OpenShiftSDN"), given(version=""))),
    Rule("install_config.network_type", "fail", "Did you mean OVNKubernetes", config("OVNKubernetes", "OVNKubernets")),
    Rule("install_config.network_type", "fail", "no such plugin", config("OVNKubernetes", "\uff2f\uff36\uff2eKubernetes")),
    Rule("install_config.reserved_network", "fail", "100.64.0.0/16", config("10.128.0.0", "100.64.0.0"), both(config("10.128.0.0", "100.64.0.0"), config("networking:", "networking:\n  ovnKubernetesConfig: {ipv4: {internalJoinSubnet: 100.99.0.0/16}}"))),
    Rule("install_config.vips", "fail", "share", vips(HELPER, HELPER), vips(HELPER, SECOND)),
    Rule("install_config.vips", "fail", "master0", vips(HELPER, "192.0.2.21"), vips(HELPER, SECOND)),
    Rule("proxy.settings", "fail", "*.example.test", proxy("*.example.test"), proxy(".example.test,192.0.2.0/24,mirror")),
    Rule("proxy.settings", "fail", "http://", proxy("*", "https://proxy:3128"), proxy("*")),
    Rule("proxy.no_proxy", "fail", "machineNetwork", both(DEFAULT_NETWORK, proxy(".example.test")), both(DEFAULT_NETWORK, proxy(".example.test,192.0.2.0/24"))),
    Rule("proxy.no_proxy", "warn", "*.apps", proxy("ample.test"), proxy("example.test")),
    Rule("address.machine_network", "warn", "192.0.2.21", config("192.0.2.0/24", "192.0.3.0/24"), config("192.0.2.0/24", "192.0.2.0/26")),
    Rule("address.machine_network", "fail", "API VIP", both(config("192.0.2.0/24", "192.0.2.0/28"), vips(HELPER, SECOND)), vips(HELPER, SECOND)),
    Rule("address.machine_network", "warn", "ingress VIP", both(config("192.0.2.0/24", "192.0.2.0/27"), vips(HELPER, SECOND))),
    Rule("address.machine_network", "warn", "several addresses", both(DEFAULT_NETWORK, SECOND_ADDRESS), DEFAULT_NETWORK, left_out=True),
    Rule("address.machine_network", "warn", "several addresses", both(config("- cidr: 192.0.2.0/24", "- cidr: 203.0.113.0/24\n    - cidr: 192.0.2.0/24"), SECOND_ADDRESS), SECOND_ADDRESS),
    Rule("address.machine_network", "warn", "198.51.100.20", both(DEFAULT_NETWORK, STATIC, edit(IPXE, "ip=192.0.2.20", "ip=198.51.100.20:::255.255.255.0::eth1:none ip=192.0.2.20")), both(DEFAULT_NETWORK, STATIC), left_out=True),
    Rule("address.machine_network", "warn", "2001:db8::21", both(NAMED, IPV6_RECORD, DUAL_STACK), both(NAMED, IPV6_RECORD)),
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
    Rule("ignition.served", "fail", "another run", both(WEB_ROOT, generated(folder="install/html", run=2)), WEB_ROOT),
    Rule("ignition.served", "fail", "lab.example.test", both(WEB_ROOT, generated("master.ign", folder="install/html", domain="lab.example.test")), WEB_ROOT),
    Rule("ignition.served", "fail", "not JSON", both(live(), put("www/master.ign", "<html>")), live()),
    Rule("certs.expired", "fail", "1 h 0 min ago", generated(hours_old=25), generated(hours_old=11)),
    Rule("certs.expired", "warn", "expire in", generated(hours_old=13), generated(hours_old=11)),
    Rule("certs.expired", "fail", "http://192.0.2.5:8080/bootstrap.ign", both(live(), generated(folder="www", hours_old=30)), live()),
    Rule("time.certificates", "fail", "not valid until", generated(hours_old=-3), generated(hours_old=0)),
    Rule("time.clock", "warn", "web server", live(web_clock=-7200), live(web_clock=100)),
    Rule("time.clock", "warn", "helper", network(lb_host={}, lb_clock=600), network(lb_host={}, lb_clock=5)),
    Rule("install_config.identity", "unknown", "baseDomain", config("example.test", "[example.test]")),
    Rule("install_config.pools", "unknown", "controlPlane.replicas", config("replicas: 3", "replicas: three"), more("fips: [no]")),
    Rule("install_config.ssh_key", "unknown", "sshKey", both(without(CONFIG, "sshKey"), more("sshKey: [a]"))),
    Rule("install_config.trust_bundle", "unknown", "wrong type", more("additionalTrustBundle: [a]"), bundle(certificate("ca"))),
    Rule("install_config.mirrors", "unknown", "wrong type", mirror("[m.test/a]"), mirror("m.test/a")),
    Rule("install_config.networks", "unknown", "serviceNetwork", config("- 172.30.0.0/16", "172.30.0.0/16")),
    Rule("install_config.host_prefix", "unknown", "is invalid", config("10.128.0.0/14", "10.128.0/14")),
    Rule("install_config.reserved_network", "unknown", "is invalid", config("10.128.0.0/14", "10.128.0/14")),
    Rule("address.overlap", "unknown", "is invalid", config("10.128.0.0/14", "10.128.0/14")),
    Rule("address.machine_network", "unknown", "wrong type", config("- cidr: 192.0.2.0/24", "192.0.2.0/24"), config("- 172.30.0.0/16", "172.30.0.0/16")),
]
# fmt: on
