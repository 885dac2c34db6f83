"""What each entry of a boot menu or a script loads and installs."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePosixPath

from ....knowledge.releases4 import INSTALLER_IMAGES, LIVE_IMAGES
from ....knowledge.site4 import PARTITION, a_role, role_in_name
from ....model.derived import grouped, once_per_site
from ....model.names import short
from ....model.openshift4.boot.kernel_args import (
    IGNITION_URL,
    IMAGE_URL,
    INSTALL_DISK,
    LIVE_IGNITION_URL,
    ROOTFS_URL,
    file_name,
    has_unknown_arguments,
    ignition_source,
    ignition_url,
    installs,
    is_complete,
    loads_images,
    mac_of,
    role_of_file,
    setting_name,
    static_ip,
)
from ....model.openshift4.inputs import not_given
from ....model.openshift4.joining import image_releases
from ....model.openshift4.site import Site4
from ....readers.boot.menu import DISK_INSTALLER, BootEntry
from ....wording import listing
from ...api import SITE4, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, unknown, warn
from ...file_problems import file_faults
from ...wording import suggestion

_IMAGE_VERSION = re.compile(r"(?:rhcos|scos)-(4\.(\d+)(?:\.\d+)?)\b")


def require_boot_files(site: Site4) -> None:
    if not site.options.boot_files:
        raise not_given("boot files were", "boot_files")
    site.require_files()


def has_entries(site: Site4) -> bool:
    require_boot_files(site)
    if not site.possible_entries and site.files.boot_problems:
        raise MissingEvidence("No boot entry could be read.", "boot.file")
    return bool(site.possible_entries)


def over_entries(site: Site4, rule: Callable[[Site4, BootEntry], Iterable[Finding]]) -> Iterator[Finding]:
    """For `over`. A variable that is set at boot may supply what an entry seems to lack."""
    for entry in site.possible_entries:
        findings = list(rule(site, entry))
        faults = [each for each in findings if each.is_fault]
        if faults and has_unknown_arguments(entry):
            yield unresolved(site, entry, "the list of arguments", "")
        elif faults and entry.is_conditional:
            doubt = f"{place(entry)}: the script does not show whether this command runs. If it does:"
            yield from (unknown(f"{doubt} {each.message}", each.fix, each.evidence) for each in faults)
        else:
            yield from findings


def place(entry: BootEntry) -> str:
    """For a message. The summaries show no evidence for what was not checked."""
    return f"{entry.location.file}, line {entry.location.line}" if entry.location.line else str(entry.location.file)


def _cause(entry: BootEntry, arguments: tuple[str, ...]) -> str:
    """What the unknown values of those kernel arguments come from. Empty if there are none."""
    words = [word for word in entry.arguments if "$" in word]
    words += [f"{IGNITION_URL}={entry.ignition_file}"] * ("$" in entry.ignition_file)
    words = [word for word in words if ("" if word[0] == "$" else word.partition("=")[0]) in arguments]
    if not words:
        return ""
    if not entry.is_scripted:
        names = re.findall(r"\$\{[\w/:.-]+\}|\$\w+", " ".join(words))
        return f"{listing(names) or 'a variable'}, which the boot loader sets"
    if names := [f"${name}" for each in arguments for name in entry.variables.get(each, [])]:
        return f"{listing(names)}, which the script does not set to a fixed value"
    return "a variable that is never expanded" if entry.is_misquoted else "a placeholder or on input to the script"


@once_per_site
def _alike(site: Site4, *arguments: str) -> dict[tuple[str | None, str], list[BootEntry]]:
    """One entry for each line, by file and cause."""
    lines = {(each.location.file, _cause(each, arguments), each.location.line): each for each in site.possible_entries}
    return grouped(((file, cause), each) for (file, cause, _), each in lines.items())


def unresolved(site: Site4, entry: BootEntry, subject: str, *arguments: str, seen: Iterable[Line] = ()) -> Finding:
    """The lines of a file that depend on the same variables become one finding."""
    cause = _cause(entry, arguments)
    first, *others = _alike(site, *arguments)[entry.location.file, cause] if cause else [entry]
    return unknown(
        f"{place(first)}{f' and {len(others)} more' * bool(others)}: {subject} was not checked, "
        f"because it depends on {cause or 'a variable'}.",
        evidence=list(seen) or [entry.location],
        caused_by="boot.file" if entry.is_misquoted else None,
    )


def entry_line(entry: BootEntry, text: str) -> list[Line]:
    """Puts what differs between entries into the evidence, so that the same fault in many is one finding."""
    return [entry.location._replace(text=f"{entry.location.text}: {text}")]


def _misspelling(entry: BootEntry, argument: str) -> str:
    known = (IGNITION_URL, ROOTFS_URL, IMAGE_URL, INSTALL_DISK)
    typed = [name for word in entry.arguments if (name := word.partition("=")[0]) not in known]
    return next((f" The entry has {name}." for name in typed if argument in suggestion(name, known)), "")


def _is_customised(entry: BootEntry) -> bool:
    """Without any coreos.inst argument, the settings may be embedded in the image."""
    return loads_images(entry) and not any(word.startswith("coreos.inst") for word in entry.arguments)


@check("boot.file", SITE4)
def file(site: Site4) -> Iterator[Finding]:
    """The boot and DHCP files can be read, and have no known syntax error."""
    files = site.files
    if not files.dhcp:  # dnsmasq's may come with the DNS files
        require_boot_files(site)
    yield from file_faults([*files.boot_problems, *(p for dhcp in files.dhcp for p in dhcp.problems)])
    menus = Counter(entry.location.file for entry in files.boot_entries)
    read = [Line(f"boot entries: {count}", file) for file, count in menus.items()]
    read += [Line(f"reservations: {len(dhcp.reservations)}", dhcp.file) for dhcp in files.dhcp]
    yield passed("The boot and DHCP files were read, and no syntax error was found.", read)


@once_per_site
def _entries_per_file(site: Site4) -> Counter[str | None]:
    return Counter(entry.location.file for entry in site.boot_entries)


def _role_of(site: Site4, entry: BootEntry) -> str:
    ip = static_ip(entry)
    if any(entry.location in node.locations for node in site.nodes.with_role("arbiter")):
        return "arbiter"  # it may be named like a master
    listed = [node.role for node in site.nodes.at(ip.address)] if ip.address and site.options.nodes else []
    hints = [*listed[: len(listed) == 1], role_in_name(entry.label), role_in_name(short(ip.hostname))]
    hints += [role_in_name(each.hostname or each.label) for each in site.files.reservations_with(mac_of(entry))]
    if _entries_per_file(site)[entry.location.file] == 1 and not entry.is_scripted:
        hints.append(role_in_name(PurePosixPath(entry.location.file or "").name))
    if entry.loader == DISK_INSTALLER and not any(hints):
        return _role_of_target(site, entry)
    return next(filter(None, hints), "")


@once_per_site
def _entry_lines(site: Site4) -> set[Line]:
    return {entry.location for entry in site.boot_entries}


@once_per_site
def _bootstrapped(site: Site4) -> set[str]:
    return {entry.label for entry in site.possible_entries if role_of_file(ignition_source(entry)) == "bootstrap"}


def _role_of_target(site: Site4, entry: BootEntry) -> str:
    """Of the node that coreos-installer runs on. One that only boot entries show has its role from them."""
    host = static_ip(entry).address or entry.label.lower()
    nodes = site.nodes.at(host) if host and "$" not in host else []
    roles = {node.role for node in nodes if site.options.nodes or set(node.locations) - _entry_lines(site)}
    is_reused = role_of_file(ignition_source(entry)) == "worker" and entry.label in _bootstrapped(site)
    return roles.pop() if len(roles) == 1 and not (is_reused and "bootstrap" in roles) else ""


@check("boot.ignition", SITE4, over=over_entries, applies=has_entries)
def ignition(site: Site4, entry: BootEntry) -> Iterator[Finding]:
    """Each boot entry that installs a machine uses the Ignition file for that machine's role."""
    url, role = ignition_source(entry), _role_of(site, entry)
    role = "worker" if site.is_installed and role else role  # the bootstrap machine is often reused
    if entry.loader == DISK_INSTALLER and not url:
        message = "coreos-installer is given no Ignition file, so its machine cannot join the cluster."
        yield fail(message, "Add --ignition-url or --ignition-file.", [entry.location])
    elif entry.is_scripted and "$" in file_name(url):
        yield unresolved(site, entry, "the Ignition file", IGNITION_URL, LIVE_IGNITION_URL)
    elif loads_images(entry) and installs(entry) and not entry.value(IGNITION_URL):
        yield fail_or_warn(
            f"A boot entry has no {IGNITION_URL}, so its machine gets no configuration and cannot join the "
            f"cluster.{_misspelling(entry, IGNITION_URL)}",
            f"Add {IGNITION_URL}=http://SERVER/ROLE.ign on the same line as the other arguments.",
            [entry.location],
            fatal=not _is_customised(entry),
        )
    elif role and role_of_file(url) not in ("", role) and (site.is_installed or not site.topology.is_single_node):
        yield fail(
            f"A boot entry for {a_role(role)} machine fetches the Ignition file of "
            f"{a_role(role_of_file(url))} machine.",
            f"Point it at {role}.ign.",
            entry_line(entry, file_name(url)),
        )
    elif role and role_of_file(url) == role:
        yield passed("Boot entries with a known role use that role's Ignition file.", entry_line(entry, url))
    elif url:
        claim = "Boot entries whose role could not be compared name an Ignition file, which may not be the right one."
        yield passed(claim, entry_line(entry, url))


@check("boot.rootfs", SITE4, over=over_entries, applies=has_entries)
def rootfs(site: Site4, entry: BootEntry) -> Iterator[Finding]:
    """Each boot entry has the image that its release needs: a rootfs from 4.6 on, a disk image before 4.6."""
    if not loads_images(entry):
        return
    minors, location = image_releases(site, entry), [entry.location]
    has_rootfs = entry.value(ROOTFS_URL) or len(entry.initrds) > 1 or entry.value("coreos.liveiso")
    is_old_style = bool(entry.value(IMAGE_URL)) and "live" not in entry.kernel
    if site.release.is_okd and INSTALLER_IMAGES.covers(minors):  # its live initramfs contained the rootfs
        return
    if INSTALLER_IMAGES.covers(minors) and not has_rootfs:
        missing = [name for name in ("coreos.inst", IMAGE_URL) if not entry.value(name)]
        if missing and installs(entry) and "live" not in entry.kernel:
            message = f"A boot entry lacks {listing(missing)}, so the installer image of {minors} installs nothing."
            yield fail(message, f"Add coreos.inst=yes and {IMAGE_URL}=http://SERVER/METAL.raw.gz.", location)
    elif INSTALLER_IMAGES.covers(minors):
        if not entry.value(IMAGE_URL) and entry.value(ROOTFS_URL):
            message = (
                f"A boot entry boots a live image, which cannot read the spec 2 Ignition files of OpenShift {minors}."
            )
            yield warn(message, "Boot the installer kernel, initramfs and disk image of that release.", location)
    elif not has_rootfs and (LIVE_IMAGES.covers(minors) or not is_old_style):
        yield fail_or_warn(
            f"A boot entry has no rootfs, either in {ROOTFS_URL} or as a second initrd. "
            f"The machine stops in an emergency shell.{_misspelling(entry, ROOTFS_URL)}",
            f"Boot the live kernel and initramfs, and add {ROOTFS_URL}=http://SERVER/live-rootfs.img.",
            location,
            fatal=installs(entry) or bool(ignition_url(entry)),
        )
    image = entry.value(ROOTFS_URL) or "".join(entry.initrds[1:2]) or entry.value(IMAGE_URL)
    if entry.is_scripted and "$" in file_name(image):
        yield unresolved(site, entry, "the rootfs or disk image", ROOTFS_URL, IMAGE_URL)
    elif image:
        yield passed(
            "The boot entries that were examined have the rootfs or disk image that they need.",
            entry_line(entry, image),
        )


@check("boot.images", SITE4, over=over_entries, applies=has_entries)
def images(site: Site4, entry: BootEntry) -> Iterator[Finding]:
    """Each boot entry has an initramfs. Versions in image names match, and are not newer than the release."""
    if not loads_images(entry):
        return
    location, names = [entry.location], [entry.kernel, *entry.initrds, entry.value(ROOTFS_URL)]
    found = [match for name in names if (match := _IMAGE_VERSION.search(file_name(name)))]
    found = [match for match in found if not (entry.is_scripted and "$" in match.string)]
    if not entry.initrds and not entry.is_scripted:  # virt-install finds it at --location
        yield fail("A boot entry loads no initramfs, so the kernel panics.", "Add the initrd.", location)
    elif len({match[1] for match in found}) > 1:
        message = f"A boot entry mixes images of {listing(m[1] for m in found)}. The machine stops in the initramfs."
        yield fail(message, "Use the kernel, initramfs and rootfs of the same build.", location)
    elif found and int(found[0][2]) > site.release.minors.last and not site.release.newer:
        message = f"The boot images are version {found[0][1]}, which is newer than the release {site.release.minors}."
        yield warn(message, "Use the images that `openshift-install coreos print-stream-json` lists.", location)
    referenced = [name for value in entry.values("initrd") for name in value.split(",") if "$" not in name]
    if entry.loader == "iPXE" and (unloaded := [name for name in referenced if name not in entry.loaded_names]):
        message = f"initrd={listing(unloaded)} matches no image that the script loads, so a UEFI boot fails."
        yield warn(message, f"Set initrd={''.join(entry.loaded_names[:1]) or 'NAME'}.", location)
    if not entry.is_scripted or (entry.initrds and "$" not in "".join(names[:2])):
        loaded = entry_line(entry, " ".join(map(file_name, names[:2])))
        yield passed("Each boot entry has a kernel and an initramfs.", loaded)
    if found:
        claim = "The versions in the boot images' names match."
        yield passed(claim, entry_line(entry, listing(match[0] for match in found)))


def _boots_installer_image(site: Site4, entry: BootEntry) -> bool:
    is_live = "live" in entry.kernel or not loads_images(entry) or (entry.is_scripted and "$" in entry.kernel)
    return INSTALLER_IMAGES.covers(image_releases(site, entry)) and not is_live


@check("boot.disk", SITE4, over=over_entries, applies=has_entries)
def disk(site: Site4, entry: BootEntry) -> Iterator[Finding]:
    """Each boot entry that installs a machine targets a whole disk."""
    device, location = entry.value(INSTALL_DISK), [entry.location]
    if entry.loader == DISK_INSTALLER and not device:
        yield fail("coreos-installer is given no disk, so nothing is installed.", "Add it, as in /dev/sda.", location)
    elif installs(entry) and is_complete(entry) and not device:
        yield fail_or_warn(
            f"A boot entry has no {INSTALL_DISK}, so nothing is installed.{_misspelling(entry, INSTALL_DISK)}",
            f"Add {INSTALL_DISK}=/dev/sda, or the machine's own disk: vda on KVM, nvme0n1 for NVMe.",
            location,
            fatal=not _is_customised(entry),
        )
    elif re.fullmatch(PARTITION, device):
        message = f"{setting_name(entry, INSTALL_DISK)} is {device}, which is not a whole disk."
        yield fail(message, "Use a disk, such as /dev/sda.", location)
    elif device.startswith("/dev/") and _boots_installer_image(site, entry):
        message = f"The installer image of {image_releases(site, entry)} adds /dev/ itself, so {device} gets it twice."
        yield warn(message, f"Set {INSTALL_DISK}={device.removeprefix('/dev/')}.", location)
    elif "$" in device:
        yield unresolved(site, entry, "the disk", INSTALL_DISK)
    elif device:
        yield passed("Each boot entry installs to a whole disk, not a partition.", entry_line(entry, device))
