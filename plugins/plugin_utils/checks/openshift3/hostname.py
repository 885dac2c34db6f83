"""Host names, and the node and pod names that follow from them."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterable, Iterator

from ...knowledge import overrides
from ...knowledge.overrides import MAX_NAME_LENGTH
from ...knowledge.releases import STATIC_PODS, Release, by_version
from ...model.derived import grouped
from ...model.host import Host
from ...model.openshift3 import naming
from ...model.openshift3.site import Site3
from ...readers.host import cloud_init
from ..api import SITE3, Finding, Line, MissingEvidence, check, fail, passed, warn
from ..hosts import each_host, gaps
from .repeats import if_repeated, joining

_KUBELETS, _CLUSTER_HOSTS = each_host("master", "node"), each_host("master", "node", "etcd")
_RENAME = "Give each host a unique FQDN that is in DNS: hostnamectl set-hostname NAME"


def _rename_to(name: str) -> str:
    return f"hostnamectl set-hostname {shlex.quote(name)}"


def _hostname_line(host: Host) -> Line:
    return host.saw(f"hostname prints {host.facts.hostname}")


def _mismatch(host: Host, expected: str, registered: str) -> str:
    if "master" not in host.roles:
        return (
            f"The installer will look for the node {expected}, but the kubelet will register as {registered}. The "
            'install fails with "Could not find csr for nodes".'
        )
    component = "etcd" if "etcd" in host.roles else "api"
    return (
        f"The installer will wait for the pod {naming.static_pod_name(component, expected)}, but the kubelet will name "
        f"it {naming.static_pod_name(component, registered)}. The control plane runs, and the installer still times "
        'out in "Wait for control plane pods to appear".'
    )


def _unknown_instance(host: Host, provider: str, expected: str) -> Finding:
    hint = cloud_init.short_name(host.facts.instance_data)
    guess = ""
    if hint and hint != expected:
        guess = f" cloud-init names the host {hint}. If that is the instance's name: {_mismatch(host, expected, hint)}"
    message = (
        f"With the {provider} cloud provider the kubelet registers under the instance's name, which cloud-init did not "
        "save on disk. Unless it equals the host name, the installer waits for pods and nodes that never appear."
    )
    finding = warn(
        f"{message}{guess}",
        "State each instance's name in the cloud (host variable shiftready_instance_name), and run again.",
        [_hostname_line(host), *host.location("openshift_cloudprovider_kind")],
    )
    return if_repeated(finding, message, "", *([host.saw(guess.strip())] if guess else []))


@check("hostname.pod_name", SITE3, each=_KUBELETS, over=joining(_KUBELETS), live=True, releases=STATIC_PODS)
def pod_name(site: Site3, host: Host) -> Iterator[Finding]:
    """The name that the installer waits for is the name under which the kubelet registers."""
    provider, plain = naming.naming_provider(host), host.facts.hostname.lower()
    # On GCE the installer asks for the instance's name too.
    if provider and provider != "gce" and not naming.instance_name(host):
        yield _unknown_instance(host, provider, plain)
        return
    registered = naming.kubelet_name(host, site.release)

    def expected_by(release: Release) -> str:
        # Only the masters' pods were expected under the FQDN.
        is_unaffected = "master" not in host.roles and overrides.WAITS_FOR_FULL_NAME.covers(release)
        is_same = not STATIC_PODS.covers(release) or (is_unaffected and not provider)
        return registered if is_same else naming.expected_name(host, release)

    boundaries = (STATIC_PODS, overrides.WAITS_FOR_FULL_NAME, overrides.READS_KUBELET_NAME_OVERRIDE)
    expected_names = by_version(site.release, expected_by, *boundaries)
    for expected, installers in expected_names.items():
        if expected == registered:
            claim = "The installer will wait for the names under which the kubelets register."
            yield passed(claim, [host.saw(f"registers as {registered}")])
            continue
        evidence = [_hostname_line(host), *host.location("openshift_hostname", "openshift_kubelet_name_override")]
        if provider:
            evidence.append(host.saw(f"the {provider} instance is named {registered}"))
            evidence += host.location("shiftready_instance_name")
            fix = f"On {host.name} run: {_rename_to(registered)} (or rename the instance to {expected})."
        else:
            evidence.append(host.saw(f"the installer expects the name {expected}"))
            fix = f"On {host.name} run: {_rename_to(expected)}"
        always = registered not in expected_names
        seen = _mismatch(host, expected, registered)
        yield if_repeated(
            fail(seen, fix, evidence, installers=None if always else installers),
            'The installer expects node names that the kubelets will not register. It times out in "Wait for control '
            'plane pods to appear", or for a node fails with "Could not find csr for nodes".',
            "Rename each host as the evidence shows: hostnamectl set-hostname NAME",
            host.saw(f"{seen.partition('. ')[0]}. {fix}"),
        )


@check("hostname.localhost", SITE3, each=_CLUSTER_HOSTS, live=True)
def localhost(site: Site3, host: Host) -> Iterator[Finding]:
    """No host is named localhost."""
    name, seen = host.facts.hostname.lower(), [_hostname_line(host)]
    if not (name.startswith("localhost") or name == "(none)"):
        yield passed("No host is named localhost.", seen)
    elif naming.name_override(host, site.release):
        return
    elif "node" in host.roles and STATIC_PODS.overlaps(site.release) and (site.single_host or len(site.hosts) > 1):
        message = (
            f"The host is named {name}, and its node will be too. The masters then connect to themselves instead of "
            "its kubelet, and a second such host takes over the same node."
        )
        yield fail(message, _RENAME, seen, installers=STATIC_PODS)
    else:
        yield warn(
            f"The host is named {name}, so the installer uses its address in certificates and URLs.", _RENAME, seen
        )


def _sharing(site: Site3, key: Callable[[Host], str]) -> tuple[Iterable[Finding], dict[str, list[Host]]]:
    """A finding for each node whose key is not known, and the nodes that have each key."""
    unseen = gaps(site.with_role("node"), key)
    return unseen.values(), grouped((key(host), host) for host in site.with_role("node") if host not in unseen)


def _compares_nodes(site: Site3) -> bool:
    return site.is_whole_cluster() and len(site.with_role("node")) > 1


@check("hostname.duplicate", SITE3, over=joining(), live=True, applies=_compares_nodes)
def duplicate(site: Site3) -> Iterator[Finding]:
    """Each node will register under a unique name."""
    unseen, shared = _sharing(site, lambda host: naming.kubelet_name(host, site.release))
    yield from unseen
    effect = "They overwrite each other, and the installer waits for nodes that never appear."
    for name, hosts in shared.items():
        if len(hosts) == 1:
            yield passed("Each node will register under a unique name.", [hosts[0].saw(f"registers as {name}")])
            continue
        finding = fail(
            f"Several hosts will register as the node {name}. {effect}",
            _RENAME,
            map(_hostname_line, hosts),
            hosts=[host.name for host in hosts],
            caused_by="hostname.localhost" if name.startswith("localhost") else None,
        )
        yield if_repeated(finding, f"Hosts will register under the same node names. {effect}")


def _machine_id(host: Host) -> str:
    if not host.facts.machine_id:
        raise MissingEvidence("The host has no machine ID in /etc/machine-id.", fix="Run: systemd-machine-id-setup")
    return host.facts.machine_id


@check("hostname.machine_id", SITE3, live=True, applies=_compares_nodes)
def machine_id(site: Site3) -> Iterator[Finding]:
    """No two nodes are clones with the same machine ID."""
    unseen, shared = _sharing(site, _machine_id)
    yield from unseen
    for identifier, hosts in shared.items():
        evidence = [host.saw(f"starts with {identifier[:8]}", "/etc/machine-id") for host in hosts]
        if len(hosts) == 1:
            yield passed("Each node has a unique machine ID.", evidence)
            continue
        yield warn(
            "Hosts were cloned with the same machine ID. DHCP may give them the same address, and their journals and "
            "metrics get mixed up.",
            "On each host, run: rm /etc/machine-id && systemd-machine-id-setup && reboot",
            evidence,
            hosts=[host.name for host in hosts],
        )


@check("hostname.characters", SITE3, each=_KUBELETS, live=True)
def characters(site: Site3, host: Host) -> Iterator[Finding]:
    """The node's name contains only letters, digits, dashes and dots."""
    name = naming.kubelet_name(host, site.release)
    if wrong := naming.invalid_characters(name):
        yield fail(
            f'The node\'s name contains {wrong}. The API refuses it as "not a DNS-1123 subdomain", so the node never '
            "registers and its pods never appear.",
            "Rename the host with letters, digits, dashes and dots only, in DNS too: hostnamectl set-hostname NAME",
            [host.saw(f"the node would be {name}")],
        )
    else:
        yield passed(
            "The nodes' names contain only letters, digits, dashes and dots.", [host.saw(f"registers as {name}")]
        )


@check("hostname.capitals", SITE3, each=_CLUSTER_HOSTS, live=True)
def capitals(site: Site3, host: Host) -> Iterator[Finding]:
    """The host's name is in lower case."""
    if host.facts.hostname != host.facts.hostname.lower():
        yield warn(
            "The host's name has uppercase letters. The kubelet converts them to lower case, but some installer tasks "
            "do not, so they can wait for a node or pod that does not exist.",
            'On each host, run: hostnamectl set-hostname "$(hostname | tr A-Z a-z)"',
            [_hostname_line(host)],
        )
    else:
        yield passed("The hosts' names are in lower case.", [_hostname_line(host)])


@check("hostname.length", SITE3, each=_CLUSTER_HOSTS, live=True)
def length(site: Site3, host: Host) -> Iterator[Finding]:
    """The host's name has at most 63 characters."""
    fix = f"Use at most {MAX_NAME_LENGTH} characters, domain included: hostnamectl set-hostname NAME"
    name = naming.kubelet_name(host, site.release)
    if "node" in host.roles and len(name) > MAX_NAME_LENGTH:
        message = "The node's name is too long for its kubernetes.io/hostname label, so it cannot register."
        yield fail(message, fix, [host.saw(f"{name} has {len(name)} characters")])
    elif len(full := host.connectivity.full_name) > MAX_NAME_LENGTH:
        message = "The host's FQDN is too long for a certificate, so the installer uses its short name or its address."
        yield warn(message, fix, [host.saw(f"{full} has {len(full)} characters")])
    elif len(longest := max(name, full, key=len)) <= MAX_NAME_LENGTH:
        claim = f"The hosts' names have at most {MAX_NAME_LENGTH} characters."
        yield passed(claim, [host.saw(f"{longest} has {len(longest)} characters")])


@check("hostname.not_persistent", SITE3, each=_CLUSTER_HOSTS, live=True)
def not_persistent(site: Site3, host: Host) -> Iterator[Finding]:
    """The host keeps its name after a reboot."""
    saved = host.facts.static_hostname
    # Without a saved name, or with localhost, the name comes from DHCP at every boot.
    if saved and not saved.startswith("localhost") and saved.lower() != host.facts.hostname.lower():
        yield warn(
            "The running host name differs from the saved one. It changes at the next reboot or restart of "
            "NetworkManager, and the node's certificates then no longer match.",
            "Set both: hostnamectl set-hostname NAME",
            [_hostname_line(host), host.saw(saved, "/etc/hostname")],
        )
    elif saved.lower() == host.facts.hostname.lower():
        yield passed(
            "The name in /etc/hostname matches the running host name where it is set.",
            [host.saw(saved, "/etc/hostname")],
        )
