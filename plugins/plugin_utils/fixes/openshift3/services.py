"""The flows to the servers that 3.x hosts pull and take their time from, as far as the site shows them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from ...knowledge.content import PUBLIC_REGISTRIES
from ...model.finding import MissingEvidence
from ...model.host import Host
from ...model.names import url_host
from ...model.openshift3 import settings
from ...model.openshift3.site import Site3
from ...readers.host.proxies import exclusions, is_excluded
from ...readers.installer.images import parse_image
from ..network import Flow, Machine, NetworkNeeds
from ..services import flows_to, registry_url

EVERY_HOST = "every host"


def add_services(site: Site3, needs: NetworkNeeds) -> None:
    name_servers, time_servers, urls = list[str](), list[str](), list[tuple[str, str]]()
    for host in site.reached:
        with suppress(MissingEvidence):
            name_servers += host.facts.outside_nameservers
        with suppress(MissingEvidence):
            time_servers += host.system.ntp_servers
    for host in site.with_role("master", "node"):
        for find in (_registries, _repositories):
            with suppress(MissingEvidence):
                urls += (_as_routed(host, url, use) for url, use in find(host))
        with suppress(MissingEvidence):
            urls += ((host.text(name), "proxy") for name in settings.PROXIES)
    needs.groups["name servers"] = [Machine(each, "") for each in dict.fromkeys(name_servers)]
    needs.groups["time servers"] = [Machine(each, "") for each in dict.fromkeys(time_servers)]
    needs.flows.append(Flow(EVERY_HOST, "time servers", "123/udp", "NTP"))
    needs.flows += flows_to(EVERY_HOST, dict.fromkeys(urls))
    needs.remarks.append("Public registries, and repositories that the inventory does not name, are not listed.")


def _registries(host: Host) -> Iterator[tuple[str, str]]:
    searched = settings.list_value(host, "openshift_docker_additional_registries")
    pattern = host.text("oreg_url").replace("${component}", "pod").replace("${version}", "latest")
    image = parse_image(pattern) if pattern else None
    for registry in (*([image.registry] if image else []), *searched):
        if registry.partition("/")[0] not in PUBLIC_REGISTRIES:
            yield registry_url(registry), "mirror registry"


def _repositories(host: Host) -> Iterator[tuple[str, str]]:
    for each in host.value(settings.EXTRA_REPOS, []):
        if isinstance(each, dict):
            yield str(each.get("baseurl", "")), "package repository"


def _as_routed(host: Host, url: str, use: str) -> tuple[str, str]:
    """A host connects to the proxy in place of a server that is not excluded from it."""
    proxy = host.text(settings.PROXIES[url.startswith("https:")])
    excluded = exclusions(",".join(settings.list_value(host, settings.NO_PROXY)))
    is_direct = not proxy or is_excluded(excluded, url_host(url), generation=3)
    return (url, use) if is_direct else (proxy, f"{use} {url_host(url)}")
