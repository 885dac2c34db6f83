"""The cluster-wide proxy in install-config.yaml."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...knowledge.install_rules import OVN_CONFIG
from ...model.names import is_dns_name, url_host
from ...model.openshift4 import install_config
from ...model.openshift4.inputs import not_given
from ...model.openshift4.site import Site4
from ...readers.addresses import is_address, overlaps, parse_cidr
from ...readers.host.proxies import is_excluded
from ...wording import listing
from ..api import SITE4, Finding, Line, check, fail, passed, warn
from .addresses import node_addresses, outside_machine_network
from .config_rules import location_of, refused, rejected, require_typed
from .networks import JOIN_SUBNET
from .shared import node_lines

_SCHEMES = {"httpProxy": ("http://",), "httpsProxy": ("http://", "https://")}


def _has_proxy(site: Site4) -> bool:
    return any(site.config.get(f"proxy.{key}") for key in _SCHEMES)


def _exclusions(site: Site4) -> list[str]:
    text = site.config.get("proxy.noProxy", "")
    return text.split(",") if text else []


def _is_valid_exclusion(written: str) -> bool:
    entry = written.strip()  # the installer allows a line break or a tab, but no space
    is_valid = (
        is_address(entry) or parse_cidr(entry) is not None or is_dns_name(entry.removeprefix(".").removesuffix("."))
    )
    return is_valid and " " not in written


def _is_valid_url(url: str, schemes: tuple[str, ...]) -> bool:
    """The reader has removed the login."""
    has_bad_character = re.search(r"(?a)^\w+://[^/?]*[^\w/?.:\[\]-]|[\0-\x1f]|%(?![0-9A-Fa-f]{2})", url)
    return url.lower().startswith(schemes) and bool(url_host(url)) and not has_bad_character


def _is_excluded(site: Site4, host: str) -> bool:
    return is_excluded((entry.strip().lower() for entry in _exclusions(site)), host, site.generation)


@check("proxy.settings", SITE4, applies=lambda site: site.config.get("proxy") is not None)
def settings(site: Site4) -> Iterator[Finding]:
    """The proxy URLs and noProxy are valid, and the proxy is outside the cluster and service networks."""
    config = site.config
    if not _has_proxy(site):
        fix = "Set httpProxy or httpsProxy, or delete the section."
        yield rejected("The proxy section has no proxy URL.", fix, config.location("proxy"))
    for key, schemes in _SCHEMES.items():
        url, location = config.get(f"proxy.{key}"), config.location(f"proxy.{key}")
        if url and not _is_valid_url(url, schemes):
            fix = f"Use {schemes[0]}HOST:PORT, and percent-encode special characters in the password."
            yield rejected(f"{key} is not a URL that starts with {listing(schemes, 'or')}.", fix, location)
        elif f"proxy.{key}" in config.unescaped_logins:
            fix = "Percent-encode it: write %25 for %, %23 for #, %2F for /, %3F for ?, %5C for a backslash."
            yield rejected(f"The user or password in {key} has a character that a URL cannot hold.", fix, location)
        if url and overlaps(join := config.get(JOIN_SUBNET, ""), url_host(url)):
            problem = f"The proxy {url_host(url)} is inside internalJoinSubnet {join}."
            yield from refused(site, OVN_CONFIG, problem, "Move internalJoinSubnet.", location)
        for each in install_config.networks(config) if url else ():
            if each.key != "machineNetwork" and overlaps(each.cidr, url_host(url)):
                yield rejected(f"The proxy {url_host(url)} is inside {each}.", f"Move {each.key}.", location)
    entries = _exclusions(site)
    wrong = [entry for entry in entries if not _is_valid_exclusion(entry)]
    if wrong and entries != ["*"]:
        yield rejected(
            f"""noProxy has invalid entries: {listing(f'"{entry}"' for entry in wrong)}.""",
            "Separate addresses, networks and lower-case domains by commas, with no spaces or ports. "
            "Use .example.com instead of *.example.com.",
            config.location("proxy.noProxy"),
        )
    require_typed(config, "proxy")
    yield passed("The proxy URLs are valid.", config.location(*(f"proxy.{key}" for key in _SCHEMES)))
    if entries:
        yield passed("Each noProxy entry is valid.", config.location("proxy.noProxy"))


@check("proxy.no_proxy", SITE4, applies=_has_proxy)
def no_proxy(site: Site4) -> Iterator[Finding]:
    """Traffic to the nodes, the routes and a mirror bypasses the proxy."""
    require_typed(site.config, "proxy.noProxy")
    location = location_of(site.config, "proxy.noProxy")
    if proxied_nodes := [(n, a) for n, a in outside_machine_network(site) if not _is_excluded(site, a)]:
        yield fail(
            f"Nodes at {listing(address for _, address in proxied_nodes)} are in neither machineNetwork nor noProxy. "
            "Traffic between the nodes goes to the proxy, and the control plane does not come up.",
            "List the nodes' network under networking.machineNetwork; the installer adds that to noProxy.",
            [*location, *node_lines(node for node, _ in proxied_nodes)],
        )
    elif known := node_addresses(site):
        lines = [Line(f"{node}: {address}") for node, address in known]
        yield passed("Each known node address is in machineNetwork or noProxy.", [*location, *lines])
    elif site.topology.needs_dns:
        yield not_given("list of nodes was", "nodes").finding
    has_routes = site.known_domain and site.topology.needs_dns
    if has_routes and _is_excluded(site, f"oauth-openshift.apps.{site.domain}"):
        yield passed("The noProxy list covers the routes.", location)
    elif has_routes:
        yield warn(
            f"noProxy does not cover *.apps.{site.domain}. "
            "Unless the proxy can reach the routers, the authentication and console operators stay degraded.",
            f"Add .{site.domain} to noProxy.",
            location,
        )
    hosts = [url_host(f"https://{mirror}") for mirror in install_config.mirrors(site.config).values()]
    if proxied := [host for host in hosts if host and not _is_excluded(site, host)]:
        message = f"noProxy does not cover the mirror {listing(proxied)}, so every image is pulled through the proxy."
        yield warn(message, "Add it to noProxy, unless that is intended.", location)
    elif hosts:
        yield passed("The noProxy list covers the mirrors.", location)
