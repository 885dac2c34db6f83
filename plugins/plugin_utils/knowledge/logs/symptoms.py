"""Messages that many causes share, and messages that mean nothing."""

from __future__ import annotations

from .signature import KnownIssue, Rank, Signature

ON_MASTER_3 = (
    "On a master run: master-logs api api; master-logs etcd etcd; journalctl -u origin-node -u atomic-openshift-node; "
    "ss -lntp; hostname; getent hosts $(hostname -f)."
)
ON_BOOTSTRAP = (
    "Run: openshift-install gather bootstrap --bootstrap ADDRESS --master ADDRESS; "
    "or on the bootstrap machine: journalctl -b -u release-image -u bootkube."
)
IN_CLUSTER = "Run: oc get nodes; oc get csr; oc get co; oc -n openshift-ingress get pods -o wide."
AGAIN = "Then diagnose again with the output."

# fmt: off
SYMPTOMS = (
    KnownIssue("cluster.control_plane", "pods verify", r"Control plane pods didn't come up|Wait for (?:all )?control plane pods[\w ]* \(1 retries left|Verify API Server \(1 retries left", "The control plane did not come up. Names, etcd's address, images and certificates all end like this.", f"{ON_MASTER_3} {AGAIN}", Rank.SYMPTOM),
    KnownIssue("cluster.nodes_not_joined", "csr approve", r"Could not find csr for nodes: (?P<what>[\w.-]+)|Node approval failed|Approve node certificates when bootstrapping \(1 retries left", "Nodes did not ask for their certificates. They may not reach the API, or may go by other names than the installer expects. {what}", f"On such a node run: hostname; journalctl -u origin-node -u atomic-openshift-node. On a master: oc get csr; oc get nodes. {AGAIN}", Rank.SYMPTOM),
    KnownIssue("cluster.service_failed", "job", r"Job for (?P<what>(?:origin|atomic|etcd|docker|haproxy|dnsmasq|crio|cri-o|openvswitch|iptables)[\w.-]*)\.service failed", "The service {what} did not start, and only its journal says why.", f"On that host run: journalctl -u {{what}} --no-pager. {AGAIN}", Rank.SYMPTOM),
    KnownIssue("cluster.component", "install etcd", r"(?P<what>Catalog|Console|Web console|TSB) install failed|\[-\](?P<other>etcd) failed: reason withheld", "A component did not become ready: {what}{other}.", f"Run: oc get pods --all-namespaces -o wide; oc logs on its pods; and in one of them cat /etc/resolv.conf. {AGAIN}", Rank.SYMPTOM),
    KnownIssue("cluster.api_wait", "kubernetes", r"(?:failed |msg=\"|FATAL )waiting for Kubernetes API", "The installer never reached the API. DNS, the balancer and the bootstrap machine all end like this.", f"{ON_BOOTSTRAP} {AGAIN}", Rank.SYMPTOM),
    KnownIssue("cluster.bootstrap_wait", "bootstrapping bootstrap", r"failed to wait for bootstrapping to complete|waiting for bootstrap-complete: timed out", "The bootstrap machine's API came up, but the masters never took over.", f"Look at a master's console. {ON_BOOTSTRAP} {AGAIN}", Rank.SYMPTOM),
    KnownIssue("cluster.operators", "initialize", r"failed to initialize the cluster", "Bootstrap completed, but some operators never became available.", f"{IN_CLUSTER} {AGAIN}", Rank.SYMPTOM),
    KnownIssue("boot.emergency_shell", "emergency", r"Entering emergency mode|Started Emergency Shell", "A machine stopped in the emergency shell.", f"There run: journalctl -b --no-pager; ip addr; lsblk. {AGAIN}", Rank.SYMPTOM),
)

# Each is normal while a cluster comes up. `why` says so to the reader.
NOISE = {
    "etcd is reported unhealthy until the masters have booted": Signature("noise", "unhealthy etcdctl", r"Error: unhealthy cluster|etcdctl failed\. Retrying"),
    "manifests are refused until the API knows their kinds": Signature("noise", "mapping kind manifests namespaces", r"unable to get REST mapping|no matches for kind|failed to create some manifests|namespaces \"openshift-[\w-]+\" not found"),
    "the installer logs each try while it waits for the API": Signature("noise", "still", r"Still waiting for the Kubernetes API"),
    "these are notes of the installer, not errors": Signature("noise", "schedulable dirty", r"Making control-plane schedulable|dependencies are dirty"),
    "there is no CNI configuration until the network plugin starts": Signature("noise", "cni", r"No CNI configuration file|Unable to update cni config|cni config uninitialized"),
    "a balancer's health checks end their handshakes early": Signature("noise", "handshake", r"TLS handshake error from \S+ EOF"),
    "pods are reported missing or pending until they start": Signature("noise", "doesnotexist", r"Pod Status: ?\S+ DoesNotExist"),
    "the console's logging and metrics URLs are optional": Signature("noise", "assetconfig", r"assetConfig\.(?:logging|metrics)PublicURL: Invalid value"),
    "Ansible's retry file is not needed": Signature("noise", "retry", r"Could not create retry file"),
}
# fmt: on
