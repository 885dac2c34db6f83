"""Changes to the example site of OpenShift 4 that several tables of rules use."""

import textwrap
from typing import Any, NamedTuple

from tests.support.fake_site import RECORDS, network
from tests.support.installer_output import DOMAIN, certificate
from tests.support.site4 import (
    CONFIG,
    HELPER,
    NODES,
    append,
    both,
    edit,
    given,
    put,
    without,
)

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
    left_out: bool = False  # on the healthy site, which gives it nothing to judge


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
