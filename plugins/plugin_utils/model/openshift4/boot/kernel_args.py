"""What the kernel arguments of a boot entry mean."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import PurePosixPath

from ....knowledge.site4 import role_in_name
from ....readers.boot.dhcp import parse_mac
from ....readers.boot.kernel_ip import KernelIp, read_kernel_ip
from ....readers.boot.menu import BootEntry

IGNITION_URL, LIVE_IGNITION_URL = "coreos.inst.ignition_url", "ignition.config.url"
ROOTFS_URL, IMAGE_URL, INSTALL_DISK = "coreos.live.rootfs_url", "coreos.inst.image_url", "coreos.inst.install_dev"


def is_coreos(entry: BootEntry) -> bool:
    """A menu may also boot other systems."""
    has_arguments = any(word.startswith(("coreos.", "ignition.")) for word in entry.arguments)
    return has_arguments or bool(re.search(r"rhcos|coreos|fcos|scos", entry.kernel.lower()))


def installs(entry: BootEntry) -> bool:
    """False for a live system, such as a rescue entry or a single node that installs in place."""
    if any(word.startswith("coreos.inst") for word in entry.arguments):
        return True
    return (
        bool(role_in_name(entry.label))
        and not re.search(r"(?i)rescue|live|debug", entry.label)
        and not entry.value(LIVE_IGNITION_URL)
    )


def has_unknown_arguments(entry: BootEntry) -> bool:
    return any(word.startswith("$") for word in entry.arguments)


def ignition_url(entry: BootEntry) -> str:
    return entry.value(IGNITION_URL) or entry.value(LIVE_IGNITION_URL)


def file_name(url: str) -> str:
    return url.rpartition("/")[2]


def role_of_file(url: str) -> str:
    """The role in the name of an Ignition file."""
    return "" if "in-place" in file_name(url) else role_in_name(file_name(url))


def kernel_ips(entry: BootEntry) -> list[KernelIp]:
    """The ip= arguments that can be parsed."""
    found = []
    for text in entry.values("ip"):
        with suppress(ValueError):
            found.append(read_kernel_ip(text))
    return found


def static_ip(entry: BootEntry) -> KernelIp:
    """The first static address, with the host name from any ip= argument."""
    ips = kernel_ips(entry)
    name = next((each.hostname for each in ips if each.hostname and "$" not in each.hostname), "")
    return next((each for each in ips if each.address), KernelIp())._replace(hostname=name)


def nameservers(entry: BootEntry) -> list[str]:
    in_ip_arguments = [server for ip in kernel_ips(entry) for server in ip.nameservers]
    return [value.strip("[]") for value in entry.values("nameserver")] + in_ip_arguments


def mac_of(entry: BootEntry) -> str:
    """The MAC address in the name of a per-machine file, such as 01-52-54-00-aa-bb-cc."""
    return parse_mac(PurePosixPath(entry.location.file or "").name.removesuffix(".ipxe")[-17:])
