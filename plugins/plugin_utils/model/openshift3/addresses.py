"""Which of its addresses a host is known by."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress

from ..derived import once_per_site
from ..finding import MissingEvidence
from ..host import Host
from . import naming
from .site import Site3


@once_per_site
def shared_addresses(site: Site3) -> set[str]:
    """Addresses that several hosts carry, as every VirtualBox guest does 10.0.2.15."""
    counts: Counter[str] = Counter()
    for host in site.surveyed:
        with suppress(MissingEvidence):
            counts.update(set(host.survey.addresses))
    return {address for address, count in counts.items() if count > 1}


def likely_address(site: Site3, host: Host) -> str:
    """The address at which other hosts are most likely to reach this one, without asking DNS."""
    survey = host.survey
    default = [survey.default_interface.address] if survey.default_interface else []
    own = [address for address in (*host.listed_addresses, *default, *survey.addresses) if address in survey.addresses]
    if not own:
        raise MissingEvidence("The host has no IPv4 address.", "address.default_route")
    return min(own, key=lambda address: address in shared_addresses(site))


@once_per_site
def known_addresses(site: Site3) -> dict[Host, str]:
    """The address by which the cluster knows each host: the one its name resolves to, or else the one Ansible uses."""
    known = {}
    masters = site.with_role("master")
    for host in site.surveyed:
        candidates = []
        # A host's view of itself comes last: where DNS has no record, systemd answers with any local address.
        for viewer in (*(master for master in masters if master is not host), host):
            with suppress(MissingEvidence):
                candidates += viewer.connectivity.resolve(naming.installer_name(host, site.release))
        with suppress(MissingEvidence):
            own = [address for address in (*candidates, host.login_name) if address in host.survey.addresses]
            if own:
                known[host] = min(own, key=lambda address: address in shared_addresses(site))
    return known
