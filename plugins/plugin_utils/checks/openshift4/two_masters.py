"""The arbiter and fencing in install-config.yaml, one of which a control plane of two needs."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge import install_rules as rules
from ...knowledge.install_rules import TWO_NODE_PLATFORMS, TWO_NODES
from ...model.openshift4 import install_config
from ...model.openshift4.site import Site4
from ...wording import counted, listing
from ..api import SITE4, Finding, check, passed
from .config_rules import location_of, refused, refused_choice, require_section, require_typed

_FENCING = "controlPlane.fencing"


def _platform_fault(site: Site4, path: str) -> Iterator[Finding]:
    if (platform := install_config.platform(site.config)) not in ("", *TWO_NODE_PLATFORMS):
        problem = f"{path} is for the platforms {listing(TWO_NODE_PLATFORMS)}, not {platform}."
        yield from refused(site, TWO_NODES, problem, "Delete it, and use three masters.", site.config.location(path))


@check("install_config.arbiter", SITE4, applies=lambda site: site.setting("arbiter") is not None)
def arbiter(site: Site4) -> Iterator[Finding]:
    """An arbiter pool has a replica, at least two masters beside it, and a platform that allows it."""
    config, platform = site.config, install_config.platform(site.config)
    require_typed(config, "arbiter", "controlPlane.replicas")
    location = config.location("arbiter", "arbiter.replicas", "controlPlane.replicas")
    if (count := install_config.arbiter_count(config)) < 1:
        problem = f"arbiter.replicas is {count}{'' if 'arbiter.replicas' in config.lines else ', its default'}."
        yield from refused(site, TWO_NODES, problem, "Set arbiter.replicas to 1.", location)
    if install_config.master_count(config) < 2:
        problem = "An arbiter needs at least two masters."
        yield from refused(site, TWO_NODES, problem, "Set controlPlane.replicas to 2, or delete arbiter.", location)
    yield from _platform_fault(site, "arbiter")
    if platform in ("external", "none"):
        problem = f"An arbiter is for platform baremetal, not {platform}."
        yield from refused(site, rules.ARBITER_OFF_BAREMETAL, problem, "Use baremetal, or 4.22 or later.", location)
    yield passed("The arbiter pool fits the control plane and the platform.", location)


def _pools_with_fencing(site: Site4) -> list[str]:
    return [pool for pool in install_config.pools(site.config) if site.config.get(f"{pool}.fencing") is not None]


def _credential_faults(site: Site4, entries: list[str]) -> Iterator[Finding]:
    config = site.config
    for number, entry in enumerate(entries):
        location = config.location(entry)
        if missing := [
            key for key in ("hostName", "address", "username", "password") if not config.get(f"{entry}.{key}")
        ]:
            yield from refused(site, TWO_NODES, f"A fencing credential has no {listing(missing)}.", "Add it.", location)
        for key in ("hostName", "address"):
            value = config.get(f"{entry}.{key}")
            if value and any(config.get(f"{other}.{key}") == value for other in entries[:number]):
                problem = f"Two fencing credentials have the {key} {value}."
                yield from refused(site, TWO_NODES, problem, "Give each master its own.", location)
        if (address := config.get(f"{entry}.address")) and "redfish" not in address:
            problem, fix = "A fencing address is not a Redfish URL.", "Use redfish+https://BMC/redfish/v1/Systems/ID."
            yield from refused(site, rules.FENCING_WITHOUT_REDFISH, problem, fix, config.location(f"{entry}.address"))
        yield from refused_choice(site, TWO_NODES, f"{entry}.certificateVerification", ("Enabled", "Disabled"))


@check("install_config.fencing", SITE4, applies=lambda site: site.known_config and _pools_with_fencing(site))
def fencing(site: Site4) -> Iterator[Finding]:
    """Fencing is set for a control plane of two, with a complete Redfish credential for each. No BMC is contacted."""
    config = site.config
    require_section(config, _FENCING, "controlPlane.replicas")
    for pool in set(_pools_with_fencing(site)).intersection(install_config.compute_pools(config)):
        location = config.location(f"{pool}.fencing")
        yield from refused(site, TWO_NODES, "A compute pool has fencing.", "Move it to controlPlane.", location)
    if config.get(_FENCING) is None:
        return
    entries = [f"{_FENCING}.credentials.{number}" for number in range(len(config.get(f"{_FENCING}.credentials", [])))]
    masters, location = install_config.master_count(config), location_of(config, _FENCING, "controlPlane.replicas")
    if len(entries) != (2 if masters == 2 else 0) and config.get("arbiter") is None:
        problem = f"fencing has {counted(len(entries), 'credential')} for {counted(masters, 'master')}."
        fix = "List exactly two, one for each master." if masters == 2 else "Delete fencing: it is for two masters."
        yield from refused(site, TWO_NODES, problem, fix, location)
    yield from _platform_fault(site, _FENCING)
    yield from _credential_faults(site, entries)
    yield passed("The fencing credentials are complete and fit the control plane. They were not tested.", location)
