"""Looking at the vantage host itself, where it serves the nodes."""

from __future__ import annotations

from contextlib import suppress

from ...model.finding import NotSeen
from ...model.openshift4 import helper, netboot
from ...model.openshift4.network import Network
from ...model.openshift4.site import Site4
from ..survey import HELPER_SURVEY, SURVEY_SECONDS
from ..vantage import Vantage

_MOST_TFTP_FILES = 64  # the server starts a process for each


def look_at_helper(site: Site4, network: Network, vantage: Vantage) -> None:
    with suppress(NotSeen):  # the checks meet the same gap, and say so
        if not helper.duties(site):
            return
        network.survey |= vantage.run(HELPER_SURVEY, SURVEY_SECONDS)
        is_listening = any(":69 " in network.survey[key].get("text", "") for key in ("ss", "netstat"))
        files = netboot.tftp_files(site) if is_listening and site.asked.wants("boot.tftp") else []
        asked = list(dict.fromkeys((file.address, path) for file in files for path in file.paths))[:_MOST_TFTP_FILES]
        if requests := {
            f"{address} {path}": {"op": "tftp", "address": address, "path": path} for address, path in asked
        }:
            network.tftp = vantage.run(requests, SURVEY_SECONDS)
