"""Whether the nodes can do without ports of the helper. containers/image tries the next mirror after any error."""

from __future__ import annotations

from collections.abc import Collection

from ...model.openshift4.helper import REGISTRY, RequiredPort, is_behind
from ...model.openshift4.pull_sources import needed_mirrors
from ...model.openshift4.site import Site4
from ..machines.pull_tests import known_tests


def _has_spare_mirrors(site: Site4, lost: Collection[RequiredPort]) -> bool:
    unusable = {each.source.images[0].name for each in known_tests(site) if each.is_unusable}
    for names in needed_mirrors(site):
        others = [name for name in names if not is_behind(site, name, lost)]
        if others != names and unusable.issuperset(others):
            return False
    return True


def effect_of_loss(site: Site4, needs: Collection[RequiredPort], lost: Collection[RequiredPort]) -> tuple[str, bool]:
    """The worst that follows for `needs`, and whether it stops the install. `lost` has all ports that are lost."""
    is_spared = any(need.service == REGISTRY for need in needs) and _has_spare_mirrors(site, lost)
    effects = (
        ("Machines pull the release from another registry.", False)
        if is_spared and need.service == REGISTRY
        else (need.if_lost, need.is_essential)
        for need in needs
    )
    return max(effects, key=lambda effect: effect[1])
