"""Storage for the registry, logging and metrics."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ....knowledge.releases import since
from ....knowledge.variables import CLOUD_PROVIDER
from ....model.host import Host
from ....model.openshift3.site import Site3
from ...api import SITE3, Finding, check, fail, passed
from ...hosts import each_host
from ..repeats import if_repeated, joining
from ..sanity_checks import configured_hosts, sanity_failure
from .missing_variables import missing_variable

UNSUPPORTED = "openshift_enable_unsupported_configurations"
_REGISTRY_KIND = "openshift_hosted_registry_storage_kind"
_GLUSTER_IPS = "openshift_hosted_registry_storage_glusterfs_ips"
_NO_NFS = ("openshift_logging_storage_kind", "openshift_loggingops_storage_kind", "openshift_metrics_storage_kind")
_FEWEST_GLUSTER_NODES = 3


def _kinds(host: Host, kind: str) -> list[str]:
    names = (name for name in host.settings if re.fullmatch(r"openshift_.*_storage_kind", name))
    return [name for name in names if host.text(name) == kind]


def _is_native(site: Site3, group: str) -> bool:
    """Whether the installer runs this group's GlusterFS in pods."""
    native = site.first_master.flag("openshift_storage_glusterfs_is_native", True)
    return site.first_master.flag(f"openshift_storage_{group}_is_native", native)


@check("inventory.nfs_storage", SITE3, each=configured_hosts, over=joining(configured_hosts), releases=since("3.9"))
def nfs_storage(site: Site3, host: Host) -> Iterator[Finding]:
    """Logging and metrics are not on NFS, unless unsupported configurations are allowed."""
    for name in filter(host.has, _NO_NFS):
        if host.text(name) != "nfs" or host.flag(UNSUPPORTED):
            yield passed("The storage kinds of logging and metrics are accepted.", host.location(name, UNSUPPORTED))
            continue
        finding = sanity_failure(
            site,
            f"{name} is nfs.",
            'The installer stops with "nfs is an unsupported type".',
            "NFS can corrupt the data.",
            f"Use block storage, or accept the risk of corruption with {UNSUPPORTED}=true.",
            host.location(name),
        )
        yield if_repeated(finding, finding.message.replace(f"{name} is", "Several storage kinds are", 1))


@check("inventory.nfs_server", SITE3, over=joining(), applies=lambda site: site.hosts)
def nfs_server(site: Site3) -> Iterator[Finding]:
    """NFS storage has a server."""
    master = site.first_master
    for name in _kinds(master, "nfs"):
        server = name.removesuffix("kind") + "host"
        if master.has(server) or site.with_role("nfs"):
            given = master.location(server) or [site.inventory.members_line("nfs")]
            yield passed("A server is named for each NFS volume.", master.location(name) + given)
            continue
        stop = 'The installer stops late, with "no storage host detected".'
        message = f"{name} is nfs, but there is neither an nfs group nor {server}. {stop}"
        finding = fail(message, f"Add a host under [nfs], or set {server}.", master.location(name))
        general = f"Several storage kinds are nfs, but there is neither an nfs group nor a host for them. {stop}"
        yield if_repeated(finding, general, "Add a host under [nfs], or set the matching ..._storage_host variables.")


@check("inventory.dynamic_storage", SITE3, each=configured_hosts, over=joining(configured_hosts), releases=since("3.7"))
def dynamic_storage(site: Site3, host: Host) -> Iterator[Finding]:
    """Dynamic storage has a provisioner."""
    enabled = "openshift_master_dynamic_provisioning_enabled"
    for name in _kinds(host, "dynamic"):
        if host.has(CLOUD_PROVIDER) or host.flag(enabled):
            evidence = host.location(name, CLOUD_PROVIDER, enabled)
            yield passed("Dynamic storage has a cloud provider or dynamic provisioning.", evidence)
        elif not host.flag(UNSUPPORTED) and host.flag("dynamic_volumes_check", True):
            finding = fail(
                f"{name} is dynamic, with no cloud provider and no dynamic provisioning. The installer stops, as the "
                "volume claims could never bind.",
                f"Set openshift_cloudprovider_kind or {enabled}=true, or choose another kind.",
                host.location(name),
            )
            yield if_repeated(finding, finding.message.replace(f"{name} is", "Several storage kinds are", 1))


@check("inventory.gluster_registry", SITE3, each=configured_hosts, releases=since("3.6"))
def gluster_registry(site: Site3, host: Host) -> Iterator[Finding]:
    """A registry on GlusterFS has either a GlusterFS group or the addresses of an existing cluster."""
    if host.text(_REGISTRY_KIND) != "glusterfs" or host.flag(UNSUPPORTED):
        return
    groups = site.inventory.groups
    if host.value(_GLUSTER_IPS) and "glusterfs_registry" in groups:
        yield fail(
            f"The installer refuses {_GLUSTER_IPS}, which names an existing cluster, together with a "
            "glusterfs_registry group, which deploys a new one.",
            "Delete one of the two.",
            host.location(_GLUSTER_IPS) + site.inventory.group_location("glusterfs_registry"),
        )
    elif not host.has(_GLUSTER_IPS) and not groups.keys() & {"glusterfs", "glusterfs_registry"}:
        yield fail(
            f"{_REGISTRY_KIND} is glusterfs, but no GlusterFS cluster is defined, so the installer stops.",
            f"Add a [glusterfs_registry] or [glusterfs] group, or set {_GLUSTER_IPS}.",
            host.location(_REGISTRY_KIND),
        )
    else:
        given = [site.inventory.members_line(group) for group in ("glusterfs", "glusterfs_registry") if group in groups]
        yield passed("The registry has a GlusterFS cluster.", host.location(_REGISTRY_KIND, _GLUSTER_IPS) + given)


@check("inventory.gluster_nodes", SITE3, releases=since("3.6"), applies=lambda site: site.with_role("glusterfs"))
def gluster_nodes(site: Site3) -> Iterator[Finding]:
    """GlusterFS in pods has at least three hosts, all of them nodes."""
    for group in ("glusterfs", "glusterfs_registry"):
        names = site.inventory.members(group)
        if not names or not _is_native(site, group):
            continue
        location = site.inventory.group_location(group)
        if len(names) < _FEWEST_GLUSTER_NODES:
            yield fail(
                f"The {group} group has only {len(names)} of the three hosts it needs. Late in the run the installer "
                'stops with "There must be at least three GlusterFS nodes specified".',
                f"List at least three nodes under [{group}].",
                location,
                hosts=names,
            )
        if non_nodes := [name for name in names if "node" not in site.host(name).roles]:
            yield fail(
                f"Hosts of the {group} group are not nodes, so the GlusterFS pods cannot run on them.",
                f"List them under [nodes] too, or set openshift_storage_{group}_is_native=false.",
                location,
                hosts=non_nodes,
            )
        yield passed("GlusterFS in pods has three hosts or more, all nodes.", [site.inventory.members_line(group)])


@check("inventory.gluster_devices", SITE3, each=each_host("glusterfs"), releases=since("3.6"))
def gluster_devices(site: Site3, host: Host) -> Iterator[Finding]:
    """Every GlusterFS host lists its block devices."""
    devices = host.value("glusterfs_devices")
    if not (isinstance(devices, list) and devices):
        message = (
            "A GlusterFS host has no list in glusterfs_devices, so the installer fails late, when it writes the "
            "storage topology."
        )
        fix = "List each host's empty disks, as in glusterfs_devices='[\"/dev/sdb\"]'"
        yield missing_variable(site, host, ("glusterfs_devices",), message, fix)
    else:
        yield passed("Every GlusterFS host lists block devices.", host.location("glusterfs_devices"))
