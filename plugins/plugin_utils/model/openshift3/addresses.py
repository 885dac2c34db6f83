"""Which of a host's addresses other hosts use."""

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
    """Addresses that several hosts have, such as 10.0.2.15 on every VirtualBox guest."""
    counts: Counter[str] = Counter()
    for host in site.reached:
        with suppress(MissingEvidence):
            counts.update(set(host.facts.addresses))
    return {address for address, count in counts.items() if count > 1}


def likely_address(site: Site3, host: Host) -> str:
    """The address at which other hosts are most likely to reach this one, without a DNS lookup."""
    facts = host.facts
    default = [facts.default_interface.address] if facts.default_interface else []
    own = [address for address in (*host.listed_addresses, *default, *facts.addresses) if address in facts.addresses]
    if not own:
        raise MissingEvidence("The host has no IPv4 address.", "address.default_route")
    return min(own, key=lambda address: address in shared_addresses(site))


@once_per_site
def known_addresses(site: Site3) -> dict[Host, str]:
    """The address by which the cluster knows each host: the one its name resolves to, or else the one Ansible uses."""
    known = {}
    masters = site.with_role("master")
    for host in site.reached:
        candidates = []
        # The host's own lookup comes last: where DNS has no record, systemd answers with any local address.
        for client in (*(master for master in masters if master is not host), host):
            with suppress(MissingEvidence):
                candidates += client.connectivity.resolve(naming.installer_name(host, site.release))
        with suppress(MissingEvidence):
            own = [address for address in (*candidates, host.login_name) if address in host.facts.addresses]
            if own:
                known[host] = min(own, key=lambda address: address in shared_addresses(site))
    return known


def unambiguous_address(site: Site3, host: Host) -> str:
    """For use in a fix. Empty for a host with several addresses, of which the inventory names none."""
    if not host.reached:
        return host.listed_addresses[0] if len(host.listed_addresses) == 1 else ""
    with suppress(MissingEvidence):
        own = [address for address in host.facts.addresses if address not in shared_addresses(site)]
        chosen = [address for address in host.listed_addresses if address in own] or own
        return chosen[0] if len(chosen) == 1 else ""
    return ""
