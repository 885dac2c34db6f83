"""Whether install-config.yaml publishes the cluster in a way that its platform allows."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge import install_rules as rules
from ...knowledge.install_config import CLOUD_PLATFORMS
from ...knowledge.install_rules import ALWAYS
from ...knowledge.releases4 import REFUSES_INTERNAL_OFF_CLOUD
from ...model.openshift4 import install_config
from ...model.openshift4.site import Site4
from ...wording import listing
from ..api import SITE4, Finding, check, passed
from ..severity import in_releases
from .config_rules import (
    location_of,
    refused,
    refused_choice,
    rejected,
    require_typed,
)

_STRATEGY = "operatorPublishingStrategy"


def _sets_publishing(site: Site4) -> bool:
    return bool(site.config.get("publish")) or site.config.get(_STRATEGY) is not None


def _operator_publishing(site: Site4, *, is_mixed: bool) -> Iterator[Finding]:
    config, rule = site.config, rules.OPERATOR_PUBLISHING
    location, paths = config.location("publish", _STRATEGY), [f"{_STRATEGY}.apiserver", f"{_STRATEGY}.ingress"]
    if is_mixed != (config.get(_STRATEGY) is not None):
        problem = f"Only one of publish: Mixed and {_STRATEGY} is set."
        yield from refused(site, rule, problem, "Set both or neither.", location)
    for path in paths:
        yield from refused_choice(site, rule, path, ("External", "Internal"))
    if all(config.get(path) == "Internal" for path in paths):
        yield from refused(site, rule, f"{_STRATEGY} makes both parts Internal.", "Use publish: Internal.", location)


@check("install_config.publish", SITE4, applies=_sets_publishing)
def publish(site: Site4) -> Iterator[Finding]:
    """publish has a known value, and is Internal or Mixed only where the installer allows that."""
    config, choices = site.config, ("External", "Internal", "Mixed")
    value, location = config.get("publish") or "External", location_of(config, "publish")
    platform = install_config.platform(config)
    require_typed(config, "publish", _STRATEGY)
    if value not in choices:
        yield rejected(f'publish cannot be "{value}".', f"Use {listing(choices[:2], 'or')}.", location)
    elif value == "Internal" and platform and platform not in CLOUD_PLATFORMS and not config.recovered:
        finding = rejected(f"publish: Internal is for cloud platforms, not {platform}.", "Delete the line.", location)
        yield from in_releases(site, REFUSES_INTERNAL_OFF_CLOUD, finding)
    if value == "Mixed" and platform and platform != "azure":
        yield from refused(site, ALWAYS, f"publish: Mixed is for Azure, not {platform}.", "Delete the line.", location)
    else:
        yield from _operator_publishing(site, is_mixed=value == "Mixed")
    yield passed("The publish setting has a value that the platform accepts.", location)
