"""What an installed cluster looks like.

Source: openshift-ansible's roles etcd, openshift_control_plane, openshift_hosted and openshift_node; for 4.x,
openshift/api, library-go's certrotation and the router's error page.
"""

from __future__ import annotations

import re

from .releases import since
from .site4 import CLUSTER_ISSUERS

ADMIN_KUBECONFIG_3 = "/etc/origin/master/admin.kubeconfig"
ADMIN_KUBECONFIG_4 = "auth/kubeconfig"
ETCD_AUTHORITY = "/etc/origin/master/master.etcd-ca.crt"
ETCD_CERTIFICATE = "/etc/origin/master/master.etcd-client.crt"
ETCD_KEY = "/etc/origin/master/master.etcd-client.key"
NODE_RESOLV_CONF = "/etc/origin/node/resolv.conf"
SETS_UP_NODE_RESOLVER = since("3.2")
SEARCHES_CLUSTER_DOMAIN = since("3.9")
ROUTER_3, REGISTRY_3, HOSTED_NAMESPACE = "router", "docker-registry", "default"

ROUTER_PAGE = "Application is not available"  # the router's answer for a name that has no route
ROUTER_SCHEMES = {"https": 443, "http": 80}
PLATFORMS_WITHOUT_LB = ("", "None", "External", "BareMetal", "VSphere", "Nutanix", "OpenStack", "oVirt")
NODE_TROUBLES = ("MemoryPressure", "DiskPressure", "PIDPressure", "OutOfDisk", "NetworkUnavailable")

APPROVED_REQUESTS_STAY = 3600  # seconds, by the CSR cleaner of Kubernetes. Pending ones stay a day.
DAY = 24 * 3600
EXPIRY_NOTICE = 30 * DAY
NODE_SIGNER = "kube-csr-signer"
RENEWING_ISSUERS = re.compile(rf"{CLUSTER_ISSUERS.pattern}|kubelet-signer|.*csr-signer.*")
# Operators renew at four fifths of the lifetime, and the installer's one-day certificates by the 22nd hour.
OVERDUE_SHARE, OVERDUE_SHARE_OF_FIRST_DAY = 0.15, 0.05
