"""Adding workers to a cluster that runs.

Source: openshift/machine-config-operator pkg/server and manifests/userdata_secret.yaml, coreos/ignition url.go,
openshift/oc pkg/cli/admin, and Red Hat's manual on adding compute machines.
"""

from __future__ import annotations

from .agent_config import NEVER_STARTS
from .releases4 import IGNITION_SPECS, INSTALLER_IMAGES, Minors
from .site4 import API, API_INT, APPS, IF_UNRESOLVED, MACHINE_CONFIG

# Checks of what only the install needed. A running cluster has replaced or accepted all of it.
INSTALL_ONLY = (
    *("install_config", "dns.etcd", "etcd", "proxy.settings", "ignition.same_run"),
    *("registry.payload_source", "registry.release_source", "registry.mirror_files", "registry.mirror_sets"),
    *("installer.release", "installer.validation", "installer.warnings", "installer.tools"),
    *("boot.in_place", "proxy.environment", "resolver.installer_host"),
)
# These test with the mirrors, proxy, pull secret and NTP servers of the install, which the cluster may have changed.
AS_INSTALLED = ("registry", "proxy", "time.ntp_sources")

# What a finding says of a running cluster, by what it says of an install.
EFFECTS = {
    IF_UNRESOLVED[API]: "Clients cannot reach the API there.",
    IF_UNRESOLVED[API_INT]: 'A new worker loops on "lookup api-int: no such host" and never fetches its configuration.',
    IF_UNRESOLVED[APPS]: "The console and the applications cannot be reached there.",
    MACHINE_CONFIG.backends: "every master",
    ", and the install times out.": ".",
    NEVER_STARTS: "It never joins the cluster.",
    MACHINE_CONFIG.if_lost: "A new worker never fetches its configuration.",
}

EXTRACT_WORKER = (
    "oc extract -n openshift-machine-api secret/worker-user-data-managed --keys=userData --to=- > worker.ign"
)
LIST_BOOT_IMAGES = (
    "oc -n openshift-machine-config-operator get configmap/coreos-bootimages -o jsonpath='{.data.stream}'"
)
SERVER_LOGS = "oc -n openshift-machine-config-operator logs -l k8s-app=machine-config-server"
RENEW_SERVER = "oc adm ocp-certificates regenerate-machine-config-server-serving-cert"
NODE_IMAGE = "oc adm node-image create"

# That command refuses a name or an address that a Node object has (the installer's validateHostHostnameAndIPs).
IF_WORKER_IS_REPLACED = "If it replaces that node, first delete the old Node object with oc delete node."
IF_MASTER_IS_REPLACED = "If it replaces that node, first remove the old etcd member and delete the old Node object."

# The machine config server gives spec 2.2 to every client of spec 2, and has never served spec 3.0.
OLD_SPEC, OLDEST_SERVED_3 = "2.2.0", "3.1.0"


def accept_header(spec: str) -> str:
    """Ignition asks for the newest spec that it reads, and the server converts the configuration to it."""
    return f"application/vnd.coreos.ignition+json;version={spec}, */*;q=0.1"


def newest_spec(images: Minors) -> str:
    """The newest that all of these boot images read."""
    if INSTALLER_IMAGES.covers(images):
        return OLD_SPEC
    return f"{max(spec for spec, readers in IGNITION_SPECS.items() if readers.first <= images.first)}.0"
