"""Why a lookup failed, and which hosts have the addresses that it returned."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from ....model.derived import once_per_site
from ....model.finding import Finding, MissingEvidence, fail_or_warn
from ....model.host import Host
from ....model.openshift3 import records
from ....model.openshift3.site import Site3
from ....readers.source import Line
from ....wording import listing


def _why_unresolved(site: Site3, client: Host, name: str) -> str | None:
    """The id of the check that explains why a name does not resolve, if it is not simply a missing record."""
    answers = records.server_answers(site, client)
    listed = [answers[server] for server in client.facts.resolv_conf.nameservers if server in answers]
    if not listed:
        return "resolver.no_nameserver"
    if not any(map(records.is_serving, listed)):
        return "resolver.nameserver_dead"
    nip = records.nip_name(name)
    if nip and any(nip.public_example in given and given[nip.public_example].values for given in listed):
        return "resolver.filters_private"
    if any(name in given and given[name].values for given in listed):
        return "resolver.syntax" if client.facts.resolv_conf.misread else "dns.servers_disagree"
    return None


def unresolved(site: Site3, client: Host, name: str, what: str, effect: str, fix: str, **details: Any) -> Finding:
    """Names that fail for one cause share one finding."""
    concrete = records.lookup_name(site, name)
    evidence = [client.saw(f"{name} does not resolve")]
    if cause := _why_unresolved(site, client, concrete):
        message = "Names that the cluster needs do not resolve."
        return fail_or_warn(message, f"Fix {cause} first.", evidence, caused_by=cause, **details)
    if nip := records.nip_name(concrete):
        fix = f"{nip.domain} needs a name server that reaches the internet. Without one, use your own DNS records."
    return fail_or_warn(f"{name}{what} does not resolve. {effect}", fix, evidence, **details)


def resolved_line(client: Host, name: str, addresses: list[str]) -> Line:
    if entry := next((entry for entry in client.facts.hosts_file if name in entry.names), None):
        return client.saw(str(entry), "/etc/hosts", entry.line)
    return client.saw(f"{name} resolves to {listing(addresses)}")


def hosts_at(site: Site3, addresses: list[str]) -> list[Host]:
    return [host for address in addresses for host in _hosts_by_address(site).get(address, [])]


@once_per_site
def _hosts_by_address(site: Site3) -> dict[str, list[Host]]:
    found: dict[str, list[Host]] = {}
    for host in site.hosts:
        addresses = list(host.listed_addresses)
        with suppress(MissingEvidence):
            addresses += host.facts.addresses
        for address in dict.fromkeys(addresses):
            found.setdefault(address, []).append(host)
    return found
