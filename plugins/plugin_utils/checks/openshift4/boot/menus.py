"""Whether the boot loader finds its modules and each node's menu on the helper's TFTP server."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from ....model.derived import grouped
from ....model.host import Host
from ....model.openshift4.boot import kernel_args, menus, netboot
from ....model.openshift4.boot.menus import DENIED, EMPTY, SENT, SILENT, Search
from ....model.openshift4.site import Site4
from ....wording import listing
from ...api import SITE4, Finding, Line, MissingEvidence, check, fail, fail_or_warn, passed, unknown
from ..shared import CHMOD_FIX, helper_hosts

_BY_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$")


def _outcomes(site: Site4, search: Search) -> list[str]:
    return site.network.tftp_searches.get(search.key) or [SILENT]


def _path(site: Site4, search: Search, outcome: str) -> str:
    """The first path with this outcome, if any."""
    return next((path for path, each in zip(search.paths, _outcomes(site, search)) if each == outcome), "")


def _seen(site: Site4, host: Host, search: Search) -> Line:
    outcome = next((each for each in (DENIED, EMPTY, SENT) if _path(site, search, each)), menus.MISSING)
    return host.saw(f"{_path(site, search, outcome) or search.paths[0]}: {outcome}")


@check("boot.menu", SITE4, each=helper_hosts, live=True)
def menu(site: Site4, host: Host) -> Iterator[Finding]:
    """The TFTP server on the controller or the vantage host serves the PXELINUX modules and each node's menu."""
    searches = menus.searches(site, site.network.tftp)
    if unanswered := [each for each in searches if SILENT in _outcomes(site, each)]:
        reason = "The TFTP server did not answer every request for a menu or a module."
        raise MissingEvidence(reason, None, [unanswered[0].loader.location], "Check its log, and run again.")
    yield from _shared_files(site, host, [each for each in searches if not each.node])
    denied, missing, unexpected = [], [], []
    for own in grouped((str(each.node), each) for each in searches if each.node).values():
        sent = [each for each in own if _path(site, each, SENT) and not _path(site, each, EMPTY)]
        if forbidden := [each for each in own if _path(site, each, DENIED)]:
            denied += forbidden
        elif not sent:
            missing += own
        elif all(_gets_default_menu(site, each) for each in sent):
            unexpected += sent
        else:
            claim = (
                "The TFTP server has a menu for each node that was examined, under a name that its boot loader tries."
            )
            yield passed(claim, [_seen(site, host, each) for each in sent])
    if denied:
        message = f"The TFTP server has no read permission on the menu of {listing(each.node for each in denied)}."
        yield fail(f"{message} The node cannot install.", CHMOD_FIX, [_seen(site, host, each) for each in denied])
    if missing:
        yield _no_menu(site, host, missing)
    if unexpected:
        yield unknown(
            f"The menu that the TFTP server sends to {listing(each.node for each in unexpected)} is not one of the "
            "CoreOS menus. Those are all named after other MAC addresses.",
            "Correct the MAC address in DHCP or in the menu's file name. "
            "If that menu is intended, provide it too (shiftready_boot_files).",
            _evidence(site, host, unexpected),
        )


def _evidence(site: Site4, host: Host, searches: list[Search]) -> list[Line]:
    return [
        line for each in searches if each.reservation for line in (each.reservation.location, _seen(site, host, each))
    ]


def _gets_default_menu(site: Site4, search: Search) -> bool:
    """The site has a menu for each machine, but this one gets the default, which often boots from the disk."""
    is_fallback = posixpath.basename(_path(site, search, SENT)) == "default"
    return is_fallback and all(map(kernel_args.mac_of, menus.entries_for(site, search.loader)))


def _no_menu(site: Site4, host: Host, searches: list[Search]) -> Finding:
    message = (
        f"The TFTP server has no boot menu for {listing(each.node for each in searches)} under a name that the boot "
        "loader tries. The node cannot install."
    )
    fix = (
        f"Name each menu after its machine's MAC address, in lower case, as in {searches[0].paths[0]}. "
        "If the name is right, correct the MAC address in DHCP."
    )
    seen, searched = _evidence(site, host, searches), {each.loader.paths[0] for each in searches}
    doubts = [
        *(not netboot.is_syslinux(name) for name in searched),  # GRUB has its directory built in
        *(file.name not in searched for dhcp in site.files.dhcp for file in dhcp.boot_files),
        *(bool(_BY_UUID.search(entry.location.file or "")) for entry in site.boot_entries),
        *(each.reservation is None or not each.reservation.address for each in searches),
    ]
    if any(doubts):
        return unknown(message, f"{fix} If the machine finds it another way, skip boot.menu.", seen)
    return fail_or_warn(
        message, fix, seen, fatal=any(each.node and site.nodes.is_sure_to_boot(each.node) for each in searches)
    )


def _shared_files(site: Site4, host: Host, searches: list[Search]) -> Iterator[Finding]:
    """The files that all machines load."""
    missing = [each for each in searches if not _path(site, each, SENT)]
    doubtful = [
        each for each in missing if each.is_library and not menus.syslinux_release(each.loader, site.network.tftp)
    ]
    certain = [each for each in missing if each not in doubtful]
    for group in filter(None, (certain, doubtful)):
        message = f"The TFTP server does not serve {listing(each.paths[0] for each in group)}"
        copy = "Copy each file to that path under the TFTP root. Modules are in /usr/share/syslinux."
        fix = CHMOD_FIX if any(_path(site, each, DENIED) for each in group) else copy
        seen = [group[0].loader.location, *(_seen(site, host, each) for each in group)]
        if group is certain:
            is_only_loader = len({file.name for dhcp in site.files.dhcp for file in dhcp.boot_files}) == 1
            yield fail_or_warn(f"{message}, so PXELINUX stops before its menu.", fix, seen, fatal=is_only_loader)
        else:
            message += ", which PXELINUX 5 and later need. The boot loader's version is not known."
            yield unknown(message, f"{fix} For PXELINUX 4, skip boot.menu.", seen)
    claim = "The TFTP server serves the files that PXELINUX loads."
    yield passed(claim, [_seen(site, host, each) for each in searches if each not in missing])
