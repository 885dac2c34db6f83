"""CPUs, memory and free space, by the installer's own rules."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge import sizes
from ...knowledge.sizes import GB, GIB
from ...model.host import Host
from ...model.openshift3.settings import require_enabled
from ...model.openshift3.site import Site3
from ..api import SITE3, Finding, check, fail_or_warn, passed
from ..hosts import each_host
from .health_checks import health_check_failure, number_of

_MEMORY, _DISK = "openshift_check_min_host_memory_gb", "openshift_check_min_host_disk_gb"
_ROLES = tuple(sizes.MEMORY_3)


@check("system.cpu", SITE3, each=each_host("master", "node"), live=True)
def cpu(site: Site3, host: Host) -> Iterator[Finding]:
    """A master has four CPUs, or two before 3.9."""
    advised = (4 if sizes.FOUR_CPU_MASTERS.covers(site.release) else 2) if "master" in host.roles else 1
    required, seen = site.requirements.least.cpus, [host.saw(f"{host.system.cpus} CPUs")]
    if host.system.cpus < (needed := required or advised):
        message = (
            f"The host has fewer than {needed} CPUs. The control plane starts slowly and the installer may time out."
        )
        yield fail_or_warn(message, f"Give it {needed} CPUs.", seen, fatal=bool(required))
    else:
        yield passed("Each host has the CPUs that its role needs.", seen)


@check("system.memory", SITE3, each=each_host(*_ROLES), live=True)
def memory(site: Site3, host: Host) -> Iterator[Finding]:
    """A master has 16 GiB of memory and a node or etcd host 8 GiB, less the installer's tolerance of 1 GiB."""
    if not (required := site.requirements.least.memory):
        require_enabled(host, "memory_availability")
    needed = required or number_of(host, _MEMORY, host.value(_MEMORY, 0)) * GIB
    needed = needed or max(sizes.MEMORY_3.get(role, 0) for role in host.roles)
    seen = [host.saw(f"MemTotal: {host.system.memory / GIB:.1f} GiB"), *host.location(_MEMORY)]
    if host.system.memory + sizes.MEMORY_ALLOWANCE_3 < needed:
        message = f"The host has less than {needed / GIB:g} GiB of memory."
        fix = f"Add memory. For a test cluster, lower {_MEMORY}."
        yield health_check_failure(site, host, "memory_availability", message, fix, seen, required=bool(required))
    else:
        yield passed("Each host has the memory that its role needs.", seen)


def _needed_space(site: Site3, host: Host, path: str) -> float:
    roles, given = host.roles.intersection(_ROLES), host.value(_DISK, {})
    if path == "/var" and site.requirements.least.disk:
        return site.requirements.least.disk
    if not isinstance(given, dict):
        given = {"/var": dict.fromkeys(sizes.ROLE_KEYS_3.values(), given)}
    by_role = given[path] if isinstance(given.get(path), dict) else {}
    stated = max(number_of(host, _DISK, by_role.get(sizes.ROLE_KEYS_3[role], 0)) for role in roles)
    return stated * GB or max(sizes.FREE_SPACE_3[path][role] for role in roles)


@check("system.disk", SITE3, each=each_host(*_ROLES), live=True)
def disk(site: Site3, host: Host) -> Iterator[Finding]:
    """/var has 40 GB free on a master, 20 GB on an etcd host and 15 GB on a node; /usr/local/bin and /tmp have 1 GB."""
    if not (required := site.requirements.least.disk):
        require_enabled(host, "disk_availability")
    for path in sizes.FREE_SPACE_3:
        # The installer sees only devices, and adds those mounted below the path.
        own = host.system.mount_of(path, devices_first=path != "/var")
        below = [each for each in host.system.mounts if each.is_device and each.path.startswith(f"{path}/")]
        free, needed = sum(each.free for each in (own, *below)), _needed_space(site, host, path)
        seen = [host.saw(f"{path}: {free / GB:.1f} GB free on {own.source}"), *host.location(_DISK)]
        if free < needed:
            message = f"{path} has less than {needed / GB:g} GB free."
            fix = f"Grow or clean the file system. For a test cluster, lower {_DISK}."
            yield health_check_failure(site, host, "disk_availability", message, fix, seen, required=bool(required))
        else:
            yield passed("Each host has the free space that its role needs.", seen)
