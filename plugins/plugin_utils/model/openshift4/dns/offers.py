"""The name server that dnsmasq's DHCP hands out where no option names another: itself."""

from __future__ import annotations

from contextlib import suppress

from ....readers.addresses import overlaps
from ....readers.installer.install_config import InstallConfig
from ...finding import MissingEvidence
from ...host import Host
from .. import install_config


def offered_addresses(host: Host | None, leased: list[str], config: InstallConfig | None) -> list[str]:
    """The host's address on the link of each leased one. A range outside the machine networks is not the nodes'."""
    networks = install_config.networks(config) if config else []
    cidrs = [each.cidr for each in networks if each.key == "machineNetwork" and not each.is_default]
    leased = [address for address in leased if not cidrs or any(overlaps(cidr, address) for cidr in cidrs)]
    with suppress(MissingEvidence):  # the checks of that host meet the same gap, and say so
        own = [each for each in host.survey.all_interfaces if host.survey.holds(each.address)] if host else []
        near = ([each.address for each in own if overlaps(f"{each.address}/{each.prefix}", a)] for a in leased)
        return list(dict.fromkeys(found[0] for found in near if found))
    return []
