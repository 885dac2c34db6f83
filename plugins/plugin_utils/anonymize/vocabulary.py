"""The words that checks compare with, which therefore must stay as they are. Any other word in a name is replaced."""

from __future__ import annotations

from ..knowledge.install_config import SCHEMA
from ..knowledge.install_rules import CAPABILITIES
from ..knowledge.operators import OPERATOR_OF, OPERATORS

# OpenShift gives these names itself, so they stay wherever they appear.
_OF_OPENSHIFT = """
_etcd-server-ssl _tcp api api-int apps console console-openshift-console controllers docker-registry etcd
haproxy-router image-registry image-registry-storage kube-apiserver kubernetes localdomain localhost machine-config
node-config-all-in-one node-config-compute node-config-infra node-config-master node-config-master-infra node-role
oauth oauth-openshift ocp-release ocp-v4 openshift openshift-enterprise openshift-ingress openshift-release-dev svc
bootstrap-in-place-for-live-iso
"""
# A host may have one of these names. It is then replaced in its FQDN, unless the evidence also has it alone.
_GROUPS = "all arbiters glusterfs lb masters nfs node nodes osev ungrouped workers"
_PARTS_OF_A_CLUSTER = "authentication config image ingress monitoring okd origin registry route router"
_OF_ISSUERS = "apiserver csr kube kubelet machine operator signer"
_KEYWORDS = """
any common default dev domain example false hidden host http https inet legacy listen localnets main name nameserver
none options peer pool port proxy search server tcp true udp via
"""
_OF_INSTALL_CONFIG = "baremetal edge external oci redfish vsphere"
_OF_A_LB = "always dst dst_port hello sni src"
_OF_DNS = "a aaaa cname in ns ptr soa srv"
_OF_THE_SYSTEM = """
centos chrony conf d dnf dnsmasq docker etc fedora firewalld haproxy hostname hosts httpd iptables lib named nginx ntp
redhat release repo repos rhcos rhel root run usr var yum
"""

PRODUCT_NAMES = frozenset((*_OF_OPENSHIFT.split(), *OPERATOR_OF, *(name for name in OPERATORS if "-" in name)))
KEPT_WORDS = PRODUCT_NAMES.union(
    OPERATORS,
    map(str.lower, CAPABILITIES),
    _OF_INSTALL_CONFIG.split(),
    *map(str.split, (_GROUPS, _PARTS_OF_A_CLUSTER, _OF_ISSUERS, _KEYWORDS, _OF_A_LB, _OF_DNS, _OF_THE_SYSTEM)),
)
# A dotted word with one of these starts is a setting's path or a kernel's argument, unless it ends like a domain.
TERM_STARTS = frozenset(("ansible", "coreos", "hosts", "ignition", "net", "openshift", "rd", *map(str.lower, SCHEMA)))
