"""Docker's storage, by the rules of the installer's health check."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from ...knowledge import systems
from ...knowledge.releases import STATIC_PODS
from ...model.connectivity import VOLUME_GROUPS, XFS_INFO
from ...model.host import Host
from ...model.openshift3.settings import require_enabled
from ...model.openshift3.site import Site3
from ...readers.host.machine import read_size, version_numbers
from ..api import SITE3, Finding, MissingEvidence, check, fail, passed, warn
from ..hosts import each_host
from .health_checks import health_check_failure, number_of

_UNITS = {letter + rest: 1024**power for power, letter in enumerate(("", *"kmgtp")) for rest in ("b", "ib")}
_ON_XFS = "Put /var/lib/docker on XFS made with mkfs.xfs -n ftype=1."
_USE_OVERLAY2 = (
    "Set STORAGE_DRIVER=overlay2 in /etc/sysconfig/docker-storage-setup, and run docker-storage-setup --reset."
)
_SHOWN = ("Storage Driver", "Backing Filesystem", "Data Space Used", "Data Space Total")
# What is wrong, the fix, and the line that shows it.
Problem = tuple[str, str, str]


def _limit(host: Host, variable: str) -> float:
    return number_of(host, variable, host.value(variable, systems.MOST_STORAGE_USED))


def _thin_pool(host: Host, status: Mapping[str, str]) -> Iterator[Problem]:
    if loop := status.get("Data loop file"):
        yield "Docker keeps its images in a loopback file.", _USE_OVERLAY2, f"Data loop file: {loop}"
        return
    group = re.match(r"(?:[^-]|--)*", status.get("Pool Name", ""))
    name = group[0].replace("--", "-") if group else ""
    rows = map(str.split, host.connectivity.result(VOLUME_GROUPS).get("text", "").splitlines())
    free = next((read_size(row[1], _UNITS) for row in rows if len(row) == 2 and row[0] == name), None)
    for part, short in (("Data", "data"), ("Metadata", "meta")):
        used, total = (read_size(status.get(f"{part} Space {word}", ""), _UNITS) for word in ("Used", "Total"))
        if used is None or not total or free is None:
            raise MissingEvidence(
                "The size of Docker's thin pool, or the free space in its volume group, could not be read."
            )
        if (share := 100 * used / (total + free)) > _limit(host, f"max_thinpool_{short}_usage_percent"):
            fix = "Remove unused images, or add a disk to the volume group."
            yield "Docker's thin pool is nearly full.", fix, f"{part}: {share:.0f}% used"


def _overlay(host: Host, status: Mapping[str, str]) -> Iterator[Problem]:
    system = host.system
    if (backing := status.get("Backing Filesystem")) != "xfs":
        yield "Docker's overlay storage is not on XFS.", _ON_XFS, f"Backing Filesystem: {backing}"
    if system.is_enterprise_linux and version_numbers(system.kernel) < version_numbers(systems.OLDEST_OVERLAY_KERNEL):
        message = f"Docker's overlay storage needs kernel {systems.OLDEST_OVERLAY_KERNEL} or newer."
        yield message, "Run yum update kernel, and reboot.", f"kernel {system.kernel}"
    mount = system.mount_of(f"{status.get('Docker Root Dir', systems.DOCKER_ROOT)}/{status['Storage Driver']}")
    if not mount.size:
        raise MissingEvidence("df gives no size for the file system of Docker's storage.")
    if (share := 100 - 100 * mount.free / mount.size) > _limit(host, "max_overlay_usage_percent"):
        fix = "Remove unused images, or grow the file system."
        yield "The file system of Docker's storage is nearly full.", fix, f"{mount.path}: {share:.0f}% used"


def _current_storage(site: Site3, host: Host) -> Iterator[Finding]:
    status = host.system.docker
    driver = status["Storage Driver"]
    problems = [("Docker uses a storage driver that is not supported.", _USE_OVERLAY2, f"Storage Driver: {driver}")]
    if driver in systems.STORAGE_DRIVERS:
        problems = list((_thin_pool if driver == "devicemapper" else _overlay)(host, status))
    for message, fix, line in problems:
        yield health_check_failure(site, host, "docker_storage", message, fix, [host.saw(line)])
    if status.get("Supports d_type") == "false":
        message = "The file system under Docker has no d_type, so deleted files reappear in containers."
        yield warn(message, _ON_XFS, [host.saw("Supports d_type: false")])
    version = status.get("Server Version", "")
    if host.system.is_atomic and version_numbers(version) < version_numbers(systems.OLDEST_ATOMIC_DOCKER):
        message = f"The installer refuses an Atomic Host whose Docker is older than {systems.OLDEST_ATOMIC_DOCKER}."
        yield fail(message, "Run atomic host upgrade, and reboot.", [host.saw(f"Docker {version}")])
    shown = (f"{key}: {status[key]}" for key in _SHOWN if key in status)
    yield passed("Docker's storage uses a supported driver and has free space.", [host.saw(", ".join(shown))])


def _future_storage(site: Site3, host: Host) -> Iterator[Finding]:
    """The installer will start Docker, by default with overlay2 in /var/lib/docker."""
    setup = host.system.docker_storage_setup
    has_volume = setup.keys() & {"DEVS", "VG", "CONTAINER_ROOT_LV_NAME"}
    is_default = not has_volume and "overlay" in setup.get("STORAGE_DRIVER", "overlay")
    if not is_default or not STATIC_PODS.covers_newest(site.release):
        raise MissingEvidence("Docker is not running yet, and its storage is created when it first starts.")
    mount = host.system.mount_of(systems.DOCKER_ROOT)
    if mount.type != "xfs":
        message = "Docker's overlay storage will not be on XFS, which the health check docker_storage rejects."
        yield warn(message, _ON_XFS, [host.saw(f"{mount.path}: {mount.type}")])
    elif not (found := re.search(r"ftype=(\d)", host.connectivity.result(XFS_INFO).get("text", ""))):
        raise MissingEvidence("xfs_info did not show whether the file system supports overlay storage.")
    elif found[1] == "0":
        message = "The XFS file system of /var/lib/docker has ftype=0, so Docker's overlay storage is not safe on it."
        yield warn(message, _ON_XFS, [host.saw(f"{mount.path}: ftype=0")])
    else:
        claim = "Where Docker is not running yet, its storage will be on XFS with ftype=1."
        yield passed(claim, [host.saw(f"{mount.path}: xfs, {found[0]}")])


@check("system.container_storage", SITE3, each=each_host("node"), live=True)
def container_storage(site: Site3, host: Host) -> Iterator[Finding]:
    """Docker's storage is overlay on XFS or a thin pool that is not on loopback, and is at most 90% full."""
    require_enabled(host, "docker_storage")
    if host.flag("openshift_use_crio_only"):
        raise MissingEvidence("With openshift_use_crio_only the host runs no Docker.", status="skipped")
    yield from (_current_storage if host.system.docker else _future_storage)(site, host)
