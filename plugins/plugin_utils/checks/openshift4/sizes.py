"""The nodes' hardware: as declared in the node list, and as measured on booted nodes."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from ...evidence.site_options import Node
from ...knowledge import sizes, systems
from ...knowledge.site4 import a_role
from ...knowledge.sizes import GB, GIB, Size
from ...model.derived import once_per_site
from ...model.host import Host
from ...model.openshift4.boot.kernel_args import INSTALL_DISK, ignition_source, role_of_file, static_ip
from ...model.openshift4.boot.naming import static_entries
from ...model.openshift4.in_place import DISK_KEY, installation_disk
from ...model.openshift4.install_config import platform
from ...model.openshift4.pull_sources import architecture
from ...model.openshift4.site import Site4
from ...readers.boot.menu import BootEntry
from ...readers.host.machine import BlockDevice
from ...wording import listing
from ..api import SITE4, Finding, Line, MissingEvidence, check, fail, passed, unknown, warn
from ..hosts import each_host, on_host
from ..severity import in_releases

_EFFECTS = {
    "cpus": 'Operators\' pods stay Pending with "Insufficient cpu", and the install times out.',
    "memory": "Pods stay Pending or are killed, and the install times out.",
    "disk": "Images fill the disk, and the kubelet evicts pods.",
}
_IN_MEMORY = ("zram", "ram")


def _needed(site: Site4, node: Node) -> Size:
    size = sizes.SIZES_4[node.role]
    if node.role == "master" and site.topology.is_single_node and not site.single_host:
        is_smaller = sizes.SMALLER_SINGLE_NODE.overlap(site.release.minors)
        disk = size.disk if site.directory.is_for_agent else sizes.SINGLE_NODE.disk  # assisted-service asks for less
        size = sizes.SINGLE_NODE._replace(cpus=4 if is_smaller else sizes.SINGLE_NODE.cpus, disk=disk)
    elif architecture(site) == "ppc64le":
        size = size._replace(cpus=sizes.POWER_CPUS)
    return Size(*(stated or default for stated, default in zip(site.requirements.least, size)))


def _amount(kind: str, amount: float) -> str:
    return {
        "cpus": f"{amount:g} CPUs",
        "memory": f"{amount / GIB:.3g} GiB of memory",
        "disk": f"{amount / GB:.0f} GB of disk",
    }[kind]


def _check_size(site: Site4, node: Node, kind: str, amount: float, line: Line, margin: float = 0) -> Finding:
    needed = getattr(_needed(site, node), kind)
    seen = [line._replace(text=f"{line.text}: {_amount(kind, amount)}")]
    if amount + margin + (sizes.MEMORY_TOLERANCE_4 if kind == "memory" else 0) < needed:
        subject = a_role(node.role).capitalize()
        message = f"{subject} node has less than the required {_amount(kind, needed)}. {_EFFECTS[kind]}"
        return fail(message, f"Give each {node.role} node {_amount(kind, needed)}.", seen)
    which = "booted node" if line.host else "node with a declared size"
    return passed(f"Each {which} meets the {'CPU' if kind == 'cpus' else kind} requirement of its role.", seen)


def _over_nodes(kind: str, site: Site4, measured: Callable[[Site4, Host], Iterator[Finding]]) -> Iterator[Finding]:
    """A size measured on a booted node overrides the one in the node list."""
    for host in site.booted:
        yield from on_host(host, measured, site, host)
    seen = {node for host, node in site.booted.items() if host.reached}
    for node in (node for node in site.nodes if kind in node.sizes and node not in seen):
        if amount := node.sizes[kind]:
            yield replace(_check_size(site, node, kind, amount, Line(f"node {node}")), hosts=(str(node),))
        else:
            yield unknown(f"The node's declared {kind} value is invalid.", "Use a number.", hosts=[str(node)])


def _has_sizes(kind: str, site: Site4) -> bool:
    return bool(site.booted) or any(kind in node.sizes for node in site.options.nodes)


@check("system.cpu", SITE4, over=partial(_over_nodes, "cpus"), applies=partial(_has_sizes, "cpus"))
def cpu(site: Site4, host: Host) -> Iterator[Finding]:
    """The bootstrap machine and a master have 4 CPUs, a worker and an arbiter 2, and a single node 8."""
    yield _check_size(site, site.booted[host], "cpus", host.system.cpus, host.saw("/proc/cpuinfo"))


@check("system.memory", SITE4, over=partial(_over_nodes, "memory"), applies=partial(_has_sizes, "memory"))
def memory(site: Site4, host: Host) -> Iterator[Finding]:
    """The bootstrap machine and a master have 16 GiB of memory, a worker and an arbiter 8 GiB, give or take 100 MiB."""
    node = site.booted[host]
    reserved = min(_needed(site, node).memory * sizes.RESERVED_SHARE, sizes.MOST_RESERVED)
    yield _check_size(site, node, "memory", host.system.memory, host.saw("MemTotal"), reserved)


@once_per_site
def _shared_entries(site: Site4, role: str) -> list[BootEntry]:
    """The entries that any machine of the role may boot."""
    of_role = (entry for entry in site.boot_entries if role_of_file(ignition_source(entry)) == role)
    return [entry for entry in of_role if not static_ip(entry).address]


def _install_disk(site: Site4, node: Node) -> str:
    """Empty unless the files name exactly one for this node."""
    in_place = installation_disk(site) if node.role == "master" and site.topology.is_single_node else ""
    # The entry of one virtual machine, or of one login, says nothing about the others' disks.
    shared = [each for each in _shared_entries(site, node.role) if not (each.is_scripted and each.label)]
    own = static_entries(site, node) or shared
    named = {entry.value(INSTALL_DISK) for entry in own}
    return str(node.install_disk or in_place or (named.pop() if len(named) == 1 and "$" not in min(named) else ""))


def _disks(host: Host) -> list[BlockDevice]:
    found = (e for e in host.system.block_devices if e.type in ("disk", "mpath") or e.type.startswith("raid"))
    return [each for each in found if not each.read_only and not each.name.startswith(_IN_MEMORY)]


def _chosen_disk(site: Site4, host: Host) -> BlockDevice | None:
    if named := _install_disk(site, site.booted[host]):
        return next((each for each in _disks(host) if each.name == host.system.kernel_name(named)), None)
    return max(_disks(host), key=lambda each: each.size, default=None)


@check("system.disk", SITE4, over=partial(_over_nodes, "disk"), applies=partial(_has_sizes, "disk"))
def disk(site: Site4, host: Host) -> Iterator[Finding]:
    """The install disk exists, is writable, and has 100 GB: 50 GB on an arbiter, 120 GB on a single node."""
    node = site.booted[host]
    if chosen := _chosen_disk(site, host):
        yield _check_size(site, node, "disk", chosen.size, host.saw(f"/dev/{chosen.name}"))
        return
    setting = DISK_KEY if installation_disk(site) and site.topology.is_single_node else INSTALL_DISK
    named, disks = _install_disk(site, node), listing(f"/dev/{each.name}" for each in _disks(host)) or "none"
    yield fail(
        f"The machine has no writable {'install disk with that name' if named else 'disk'}. "
        "coreos-installer stops in an emergency shell.",
        f"Set {setting} to the disk's name on this machine, or attach a disk.",
        [host.saw(f"install disk: {named}; disks: {disks}" if named else f"disks: {disks}")],
    )


@check("system.leftovers", SITE4, each=each_host(), live=True)
def leftovers(site: Site4, host: Host) -> Iterator[Finding]:
    """No disk other than the install disk has a file system labelled boot."""
    chosen = _chosen_disk(site, host)
    if not host.facts.is_root:
        raise MissingEvidence("Only root can read the labels of file systems.", fix="Set ansible_become for the nodes.")
    for each in (each for each in host.system.block_devices if each.label == "boot"):
        if chosen is None or chosen.type != "disk":
            reason = "A file system is labelled boot, and it is not known whether it is on the install disk."
            raise MissingEvidence(reason, "system.disk", [host.saw(f"/dev/{each.name} has the label boot")])
        if chosen.name not in (each.parent, each.name):
            yield warn(
                "Another disk has a file system labelled boot, typically from an earlier CoreOS install. "
                "The new system then stops with \"System has 2 devices with a filesystem labeled 'boot'\".",
                "If that disk's data is not needed, erase its signatures with wipefs.",
                [host.saw(f"/dev/{each.name} has the label boot; the install disk is /dev/{chosen.name}")],
            )
    if labels := [f"{each.name} ({each.label or 'no label'})" for each in host.system.block_devices]:
        yield passed("No disk besides the install disk has the label boot.", [host.saw(", ".join(labels))])


@check("system.cpu_level", SITE4, each=each_host(), live=True)
def cpu_level(site: Site4, host: Host) -> Iterator[Finding]:
    """The CPU architecture matches install-config. From 4.13 on, an x86 CPU supports x86-64-v2."""
    found = host.system.architecture
    if architecture(site) and found != architecture(site) and "worker" not in host.roles:
        message = f"install-config is for {architecture(site)}, so its images do not run on this machine."
        yield fail(message, "Use the installer and images for the machine's architecture.", [host.saw(found)])
    elif found == architecture(site):
        yield passed("The CPU architecture matches install-config.", [host.saw(found)])
    if found != "x86_64" or not systems.NEEDS_X86_64_V2.overlap(site.release.minors):
        return
    if missing := [flag for flag in systems.X86_64_V2 if flag not in host.system.cpu_flags]:
        finding = fail(
            'The CPU lacks required features. Boot stops with "Fatal glibc error: CPU does not support x86-64-v2".',
            "Give the virtual machine the host's CPU model, not qemu64 or kvm64.",
            [host.saw(f"lacks {' '.join(missing)}", "/proc/cpuinfo")],
        )
        yield from in_releases(site, systems.NEEDS_X86_64_V2, finding)
    else:
        seen = [host.saw(f"has {' '.join(systems.X86_64_V2)}", "/proc/cpuinfo")]
        yield passed("Each x86 CPU supports x86-64-v2.", seen)


def _is_vsphere(site: Site4) -> bool:
    return site.known_config is not None and platform(site.known_config) == "vsphere"


@check("system.disk_uuid", SITE4, each=each_host(), live=True, applies=_is_vsphere)
def disk_uuid(site: Site4, host: Host) -> Iterator[Finding]:
    """On vSphere, the install disk exposes a UUID."""
    if (chosen := _chosen_disk(site, host)) is None:
        raise MissingEvidence("The machine has no install disk.", "system.disk")
    if links := [link for link in host.system.links_to(chosen.name) if "/wwn-" in link or "/nvme-eui" in link]:
        yield passed("Each install disk exposes a UUID.", [host.saw(links[0])])
    else:
        yield warn(
            "The virtual machine's disk exposes no UUID, so vSphere volumes will attach but never mount.",
            "Set disk.EnableUUID to TRUE in the machine's advanced parameters.",
            [host.saw(f"no wwn- link to {chosen.name} in /dev/disk/by-id")],
        )
