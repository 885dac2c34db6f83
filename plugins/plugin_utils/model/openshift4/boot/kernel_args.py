"""What the kernel arguments of a boot entry mean."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import PurePosixPath

from ....knowledge.site4 import role_in_name
from ....readers.boot.dhcp import parse_mac
from ....readers.boot.kernel_ip import KernelIp, read_kernel_ip
from ....readers.boot.menu import DISK_INSTALLER, IMAGE_EDITOR, TYPED_IN, BootEntry

IGNITION_URL, LIVE_IGNITION_URL = "coreos.inst.ignition_url", "ignition.config.url"
ROOTFS_URL, IMAGE_URL, INSTALL_DISK = "coreos.live.rootfs_url", "coreos.inst.image_url", "coreos.inst.install_dev"

_OPTIONS = {IGNITION_URL: "--ignition-url", IMAGE_URL: "--image-url", INSTALL_DISK: "The destination device"}


def setting_name(entry: BootEntry, argument: str) -> str:
    """What the entry's own file calls a kernel argument."""
    if entry.loader == IMAGE_EDITOR and argument == INSTALL_DISK:
        return _OPTIONS[argument]
    return _OPTIONS.get(argument, argument) if entry.loader == DISK_INSTALLER else argument


def loads_images(entry: BootEntry) -> bool:
    """coreos-installer runs on a system that has booted, or changes an image. Typed arguments add to an image's."""
    return entry.loader not in (DISK_INSTALLER, IMAGE_EDITOR, TYPED_IN)


def is_complete(entry: BootEntry) -> bool:
    """An image is often changed in several steps, and the rest may be typed in after it has booted."""
    if entry.loader == TYPED_IN:  # notes may quote a single argument
        return bool(entry.value(INSTALL_DISK))
    return entry.loader != IMAGE_EDITOR


def is_coreos(entry: BootEntry) -> bool:
    """A menu may also boot other systems."""
    has_arguments = any(word.startswith(("coreos.", "ignition.")) for word in entry.arguments)
    return has_arguments or entry.is_scripted or bool(re.search(r"rhcos|coreos|fcos|scos", entry.kernel.lower()))


def installs(entry: BootEntry) -> bool:
    """False for a live system, such as a rescue entry or a single node that installs in place."""
    if entry.live_ignition_file and not entry.ignition_file and not entry.value(INSTALL_DISK):
        return False
    if not loads_images(entry) or any(word.startswith("coreos.inst") for word in entry.arguments):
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


def ignition_source(entry: BootEntry) -> str:
    """The URL, or the name of the file that a script embeds."""
    return ignition_url(entry) or entry.ignition_file


def hides_network(entry: BootEntry) -> bool:
    """Whether a script may give its machine addresses or name servers that its entry does not show."""
    is_open = has_unknown_arguments(entry) or any("$" in text for text in entry.values("ip"))
    is_typed_in = not is_complete(entry) and not entry.values("ip") and not is_in_place(entry.live_ignition_file)
    return entry.is_scripted and (is_open or is_typed_in or entry.embeds_network or entry.is_conditional)


def file_name(url: str) -> str:
    return url.rpartition("/")[2]


def is_in_place(url: str) -> bool:
    """Whether the name is that of the Ignition file with which a single node bootstraps itself."""
    return "in-place" in file_name(url)


def role_of_file(url: str) -> str:
    """The role in the name of an Ignition file."""
    return "" if is_in_place(url) else role_in_name(file_name(url))


def kernel_ips(entry: BootEntry) -> list[KernelIp]:
    """The ip= arguments that can be parsed."""
    found = []
    for text in entry.values("ip"):
        with suppress(ValueError):
            found.append(read_kernel_ip(text))
    # Without its host name, the address would seem to be named by its PTR record.
    return [each for each in found if not (entry.is_scripted and "$" in each.hostname)]


def static_ip(entry: BootEntry) -> KernelIp:
    """The first static address, with the host name from any ip= argument."""
    ips = kernel_ips(entry)
    name = next((each.hostname for each in ips if each.hostname and "$" not in each.hostname), "")
    return next((each for each in ips if each.address), KernelIp())._replace(hostname=name)


def nameservers(entry: BootEntry) -> list[str]:
    in_ip_arguments = [server for ip in kernel_ips(entry) for server in ip.nameservers]
    return [value.strip("[]") for value in entry.values("nameserver")] + in_ip_arguments


def mac_of(entry: BootEntry) -> str:
    """The MAC address of a virtual machine, or in the name of a per-machine file, such as 01-52-54-00-aa-bb-cc."""
    return entry.mac or parse_mac(PurePosixPath(entry.location.file or "").name.removesuffix(".ipxe")[-17:])
