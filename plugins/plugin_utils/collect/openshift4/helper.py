"""Collecting facts about the services that the vantage host provides to the nodes."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from ...evidence.host import ProbeResults
from ...evidence.network import Network
from ...model.finding import MissingEvidence
from ...model.openshift4 import helper
from ...model.openshift4.boot import menus, netboot
from ...model.openshift4.site import Site4
from ..facts import FACTS_SECONDS, HELPER_FACTS
from ..vantage import Vantage
from .dhcp_running import running_dhcpd

_MAX_TFTP_FILES = 64  # the server starts a process for each


def collect_helper(site: Site4, network: Network, vantage: Vantage) -> None:
    with suppress(MissingEvidence):  # the checks report it
        if not helper.required_ports(site):
            return
        network.facts |= vantage.run(HELPER_FACTS, FACTS_SECONDS)
        served = {each.location.file for each in helper.required_ports(site) if each.program == "dhcpd"}
        network.dhcpd = running_dhcpd([each for each in site.files.dhcp if each.file in served], vantage)
        is_listening = any(":69 " in network.facts[key].get("text", "") for key in ("ss", "netstat"))
        is_wanted = site.run_options.wants("boot.tftp") or site.run_options.wants("boot.menu")
        files = netboot.tftp_files(site) if is_listening and is_wanted else []
        asked = list(dict.fromkeys((file.address, path) for file in files for path in file.paths))[:_MAX_TFTP_FILES]
        network.tftp = _ask(vantage, asked)
        if site.run_options.wants("boot.menu"):
            network.tftp_searches = _search(vantage, menus.searches(site, network.tftp))


def _ask(vantage: Vantage, asked: Iterable[tuple[str, str]]) -> ProbeResults:
    requests = {
        f"{address} {path}": {"op": "tftp", "address": address, "path": path, "syslinux": netboot.is_syslinux(path)}
        for address, path in asked
    }
    return vantage.run(requests, FACTS_SECONDS) if requests else {}


def _search(vantage: Vantage, searches: list[menus.Search]) -> dict[str, list[str]]:
    """Most searches end at their first path. The paths contain addresses in hex, so they are not saved."""
    answers = _ask(vantage, ((each.loader.address, each.paths[0]) for each in searches))

    def outcomes(search: menus.Search) -> list[str]:
        found = [menus.outcome(answers.get(f"{search.loader.address} {path}", {})) for path in search.paths]
        return found[: found.index(menus.SENT) + 1] if menus.SENT in found else found

    unfinished = [each for each in searches if outcomes(each) != [menus.SENT]]
    answers |= _ask(vantage, ((each.loader.address, path) for each in unfinished for path in each.paths[1:]))
    return {each.key: outcomes(each) for each in searches}
