"""The address by which others are to call a host, where that is beyond doubt."""

from __future__ import annotations

from contextlib import suppress

from ...model.finding import MissingEvidence
from ...model.host import Host
from ...model.openshift3.addresses import shared_addresses
from ...model.openshift3.site import Site3


def sure_address(site: Site3, host: Host) -> str:
    """Empty for a host with several, of which the inventory names none."""
    if not host.surveyed:
        return host.listed_addresses[0] if len(host.listed_addresses) == 1 else ""
    with suppress(MissingEvidence):
        own = [address for address in host.survey.addresses if address not in shared_addresses(site)]
        chosen = [address for address in host.listed_addresses if address in own] or own
        return chosen[0] if len(chosen) == 1 else ""
    return ""
