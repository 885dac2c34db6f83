"""The names and addresses by which the installer and the kubelet know a host."""

from __future__ import annotations

import re
from contextlib import suppress

from ...knowledge import overrides
from ...knowledge.releases import STATIC_PODS, Release
from ...knowledge.variables import CLOUD_PROVIDER
from ...readers.addresses import is_address
from ...readers.host import cloud_init
from ..finding import MissingEvidence
from ..host import Host

STATIC_POD_COMPONENTS = ("etcd", "api", "controllers")


def static_pod_name(component: str, node_name: str) -> str:
    return f"master-{component}-{node_name.lower()}"


def is_usable(name: str) -> bool:
    """Whether the installer accepts the name as a host's own."""
    lost = name.startswith("localhost") or name.endswith("localdomain")
    return bool(name) and not lost and len(name) <= overrides.MAX_NAME_LENGTH


def invalid_characters(name: str) -> str:
    """What makes the name invalid under DNS-1123, in words; empty if it is valid. Case is ignored."""
    if wrong := sorted(set(re.findall(r"[^a-z0-9.-]", name.lower()))):
        return " and ".join("an underscore" if letter == "_" else f'"{letter}"' for letter in wrong[:3])
    return "a dash or dot at the start or end of a label" if re.search(r"(?:^|\.)[.-]|[.-]$|-\.", name) else ""


def naming_provider(host: Host) -> str | None:
    """The cloud provider, if it is one that names the nodes."""
    provider = host.text(CLOUD_PROVIDER)
    return provider if provider in overrides.NAMING_PROVIDERS else None


def instance_name(host: Host) -> str | None:
    """The cloud's name for the host. None where neither a variable nor cloud-init has it."""
    if stated := host.text("shiftready_instance_name"):
        return stated.lower()
    return cloud_init.instance_name(host.facts.instance_data, naming_provider(host) or "")


def name_override(host: Host, release: Release) -> str:
    reads_old_name = overrides.READS_OPENSHIFT_HOSTNAME.covers_newest(release)
    return host.text("openshift_hostname" if reads_old_name else "openshift_kubelet_name_override").lower()


def default_address(host: Host) -> str:
    if host.facts.default_interface is None:
        raise MissingEvidence("Without a default route the installer finds no address.", "address.default_route")
    return host.facts.default_interface.address


def saved_address(host: Host) -> str:
    """An earlier run's openshift_ip. An installer that no longer reads the variable does not clear it either."""
    return str(host.facts.saved_facts.get("common.ip") or "")


def installer_address(host: Host, release: Release) -> str:
    stated = host.text("openshift_ip") if overrides.READS_OPENSHIFT_IP.covers_newest(release) else saved_address(host)
    return stated or default_address(host)


def etcd_address(host: Host, release: Release) -> str:
    """The one address on which etcd listens."""
    stated = host.text("etcd_ip") if overrides.READS_ETCD_IP.covers_newest(release) else ""
    return stated or installer_address(host, release)


def installer_name(host: Host, release: Release) -> str:
    """The name in certificates and in the URLs of etcd and the API."""
    if stated := name_override(host, release):
        return stated
    if naming_provider(host) in ("aws", "gce") and (name := instance_name(host)):
        return name
    usable = [name for name in (host.connectivity.full_name, host.facts.hostname) if is_usable(name)]
    return min(usable, key=is_address).lower() if usable else installer_address(host, release)


def kubelet_name(host: Host, release: Release) -> str:
    """The name of the node. Where a cloud's name for it is not known, the name it would have without one."""
    if naming_provider(host) and (name := instance_name(host)):
        return name
    return host.facts.hostname.lower() if STATIC_PODS.covers_newest(release) else installer_name(host, release)


def expected_name(host: Host, release: Release) -> str:
    """The node name that an installer with static pods waits for."""
    if overrides.READS_KUBELET_NAME_OVERRIDE.covers_newest(release) and (stated := name_override(host, release)):
        return stated
    if naming_provider(host) == "gce":
        return kubelet_name(host, release)
    if overrides.WAITS_FOR_FULL_NAME.covers_newest(release):
        return installer_name(host, release)
    return host.facts.hostname.lower()


def resolvable_fqdn(client: Host, host: Host, short: str) -> str:
    """An FQDN for the host's short name that resolves on the client, if there is one."""
    longer = (name for name in possible_names(host) if name.startswith(f"{short}."))
    return next(filter(client.connectivity.resolve, longer), "")


def possible_names(host: Host) -> list[str]:
    """Every name that the host may turn out to have, overrides first. `hostname -f` is not known yet."""
    plain = host.facts.hostname.lower()
    names = host.known_texts("openshift_hostname", "openshift_kubelet_name_override")
    with suppress(MissingEvidence):
        names += [entry.names[0] for entry in host.facts.hosts_file if plain in entry.names]
        if "." not in plain:
            names += [f"{plain}.{domain}" for domain in host.facts.resolv_conf.search]
        names.append(instance_name(host) or "")
    names += [plain, host.name, host.login_name]
    wanted = (name.lower() for name in names if name and not is_address(name))
    return list(dict.fromkeys(name for name in wanted if not name.startswith("localhost")))
