"""The API and ingress VIPs in install-config.yaml."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge import install_rules as rules
from ...model.openshift4 import install_config
from ...model.openshift4.site import Site4
from ...readers.addresses import canonical_ip, ip_version, is_address, overlaps
from ...wording import listing
from ..api import SITE4, Finding, Line, check, fail, passed, warn
from .config_rules import refused, rejected, require_typed
from .networks import first_families
from .shared import node_lines

_NO_START = "An agent-based install does not start with it."


def _vips(site: Site4) -> list[tuple[str, str]]:
    return [(kind, vip) for kind in ("API", "ingress") for vip in install_config.vips(site.config, kind.lower())]


def _list_paths(site: Site4) -> list[str]:
    platform = install_config.platform(site.config)
    suffix = "_vips" if platform == "ovirt" else "VIPs"
    return [f"platform.{platform}.{kind}{suffix}" for kind in ("api", "ingress")]


def _list_faults(site: Site4, path: str) -> Iterator[Finding]:
    """A list has one address, or one of each IP family with the cluster's primary family first."""
    config, old_path, key = site.config, path.removesuffix("s"), path.rpartition(".")[2]
    old, location = config.get(old_path), config.location(path, old_path)
    listed = config.get(path) or ([old] if old else [])
    if old and old not in listed:
        problem = f"{key.removesuffix('s')} {old} is not in {key}."
        yield from refused(site, rules.VIP_LISTS, problem, f"Keep only {key}.", location)
    if not all(listed):
        yield from refused(site, rules.VIP_LISTS, f"{key} has an empty entry.", "Use an IP address.", location)
    versions = [ip_version(vip) for vip in listed if vip and is_address(vip)]
    if len(versions) != len(set(versions)):
        problem = f"{key} has several addresses of one IP family."
        yield from refused(site, rules.VIP_LISTS, problem, "Keep one, or for dual stack one of each.", location)
        return
    if install_config.platform(config) in rules.REORDERS_VIPS:
        versions.sort()
    if others := sorted(name for name, first in first_families(site).items() if versions and first != versions[0]):
        is_lone = len(versions) == 1 and "machineNetwork" in others
        yield from refused(
            site,
            rules.VIP_LISTS if is_lone else rules.FIRST_VIP_FAMILY,
            f"{key} starts with an IPv{versions[0]} address, unlike {listing(others)}.",
            "Put the same IP family first in the VIPs and in all three lists of networks.",
            location,
        )


def _address_faults(site: Site4, location: list[Line]) -> Iterator[Finding]:
    config = site.config
    api, ingress = ([canonical_ip(vip) for vip in install_config.vips(config, kind)] for kind in ("api", "ingress"))
    machine = [each for each in install_config.networks(config) if each.key == "machineNetwork"]
    for vip in dict.fromkeys([*api, *ingress]):
        if not is_address(vip):
            yield rejected(f'The VIP "{vip}" is not an IP address.', "Use an IP address.", location)
        elif site.has_user_managed_lb:
            continue
        elif vip in api and vip in ingress:
            problem, fix = f"The API and ingress share the VIP {vip}.", "Use two different VIPs."
            yield (
                fail(f"{problem} {_NO_START}", fix, location)
                if site.ignores_lb_type
                else rejected(problem, fix, location)
            )
        elif owners := site.nodes.at(vip):
            yield fail(f"The VIP {vip} is the address of {listing(owners)}.", "Choose a free address.", location)
        elif machine and not any(overlaps(each.cidr, vip) for each in machine):
            yield _outside(site, f"The VIP {vip} is outside {listing(machine)}.", [*location, *machine[0].lines])


def _outside(site: Site4, problem: str, lines: list[Line]) -> Finding:
    """keepalived picks its interface by the VIP's subnet, so a wrong machineNetwork alone does not stop it."""
    fix = "Set machineNetwork to the nodes' network, and take the VIPs from it."
    accepting = rules.ACCEPTS_VIP_OUTSIDE.get(install_config.platform(site.config))
    if site.directory.is_for_agent:
        return fail(f"{problem} {_NO_START}", fix, lines)
    if accepting and accepting.overlap(site.release.minors):
        return warn(
            f"{problem} The installer accepts that, but only a node in the VIP's subnet can host it.", fix, lines
        )
    return rejected(problem, fix, lines)


@check("install_config.vips", SITE4, applies=lambda site: _vips(site) or any(map(site.config.get, _list_paths(site))))
def vips(site: Site4) -> Iterator[Finding]:
    """The API and ingress VIPs differ, fit the IP families, are in the machine network, and are no node's address."""
    config, platform = site.config, install_config.platform(site.config)
    location = config.location(f"platform.{platform}")
    require_typed(config, "platform", "networking.machineNetwork", "networking.machineCIDR")
    if len({kind for kind, _ in _vips(site)}) == 1 and platform not in rules.DEFAULTS_VIPS:
        yield rejected("Only one of the API and ingress VIPs is set.", "Set both or neither.", location)
    for path in _list_paths(site):
        yield from _list_faults(site, path)
    yield from _address_faults(site, location)
    lines = [location[0]._replace(text=f"{kind} VIP: {vip}") for kind, vip in _vips(site)]
    if site.has_user_managed_lb:
        yield passed("The API and ingress VIPs are IP addresses.", lines)
        return
    machine = [line for each in install_config.networks(config) if each.key == "machineNetwork" for line in each.lines]
    claim = f"The API and ingress VIPs differ{' and are in the machine network' * bool(machine)}."
    yield passed(claim, [*lines, *machine])
    if known := node_lines(filter(site.nodes.addresses, site.nodes)):
        yield passed("No VIP is a known node's address.", known)
