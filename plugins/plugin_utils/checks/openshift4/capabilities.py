"""Capabilities, feature sets and feature gates in install-config.yaml."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from ...knowledge import install_rules as rules
from ...knowledge.install_rules import Refusal
from ...knowledge.releases4 import Minors
from ...model.openshift4 import install_config
from ...model.openshift4.site import Site4
from ...wording import listing
from ..api import SITE4, Finding, check, passed, warn
from ..wording import suggestion
from .config_rules import refused, refused_choice, require_section

_BASELINE, _ADDED = "capabilities.baselineCapabilitySet", "capabilities.additionalEnabledCapabilities"


def _unknown_name(site: Site4, path: str, what: str, known: Mapping[str, int], fix: str) -> Iterator[Finding]:
    """`known` has the first release of each name."""
    name, location = site.config.get(path, ""), site.config.location(path) or site.config.location("capabilities")
    first = rules.KEYS_SINCE["capabilities"]
    if name not in known:
        problem = f'There is no {what} "{name}".' if name else f"The {what} is missing or empty."
        yield from refused(site, Refusal(Minors(first)), problem, f"{fix}{suggestion(name, known)}", location)
    elif site.stated_version and known[name] > first:
        problem = f"The {what} {name} exists only from 4.{known[name]}."
        yield from refused(site, Refusal(Minors(first, known[name] - 1)), problem, fix, location)


def _needed(site: Site4, enabled: set[str]) -> Iterator[tuple[str, str, Refusal]]:
    """Each capability that must be enabled, and what needs it."""
    platform = install_config.platform(site.config)
    yield "Ingress", "every cluster", rules.NEEDS_INGRESS
    for name, (other, rule) in rules.CAPABILITY_NEEDS.items():
        if name in enabled:
            yield other, f"the capability {name}", rule
    if platform == "baremetal":
        yield "baremetal", "platform baremetal", rules.BAREMETAL_NEEDS_CAPABILITY
    elif platform not in ("", "none"):
        yield "CloudCredential", f"platform {platform}", rules.NEEDS_CLOUD_CREDENTIAL
        if platform != "external" or site.config.get("platform.external.cloudControllerManager") == "External":
            yield "CloudControllerManager", f"platform {platform}", rules.NEEDS_CLOUD_CONTROLLER


@check("install_config.capabilities", SITE4, applies=lambda site: site.setting("capabilities") is not None)
def capabilities(site: Site4) -> Iterator[Finding]:
    """The release knows the baseline and each capability, and those that the cluster needs are enabled."""
    config = site.config
    require_section(config, "capabilities")
    fix = "Set baselineCapabilitySet to vCurrent, or to None and list the capabilities."
    yield from _unknown_name(site, _BASELINE, "baselineCapabilitySet", rules.BASELINES, fix)
    known = {name: first for name, (first, _) in rules.CAPABILITIES.items()}
    for number in range(len(config.get(_ADDED, []))):
        yield from _unknown_name(site, f"{_ADDED}.{number}", "capability", known, "Correct or delete the entry.")
    enabled, location = install_config.capabilities(config), config.location("capabilities", _BASELINE, _ADDED)
    for name, user, rule in _needed(site, enabled):
        if name not in enabled:
            problem = f"The capability {name} is not enabled, but {user} needs it."
            yield from refused(site, rule, problem, f"Add {name} to additionalEnabledCapabilities.", location)
    yield passed("The capabilities are known, and include those that the installer requires.", location)


def _gated_keys(site: Site4) -> list[str]:
    config = site.config
    return [path for path in rules.GATED_KEYS if path in config.lines and config.get(path) not in (None, False, "")]


def _feature_set(site: Site4, chosen: str) -> Iterator[Finding]:
    location = site.config.location("featureSet")
    fix = f"Delete the line, or use {listing((rules.PREVIEWS[0], rules.CUSTOM_FEATURES), 'or')}."
    if chosen not in rules.FEATURE_SETS:
        fix += suggestion(chosen, rules.FEATURE_SETS)
        yield from refused(site, rules.UNKNOWN_FEATURE_SET, f'featureSet cannot be "{chosen}".', fix, location)
        return
    yield from refused(site, rules.FEATURE_SETS[chosen], f"The release has no featureSet {chosen}.", fix, location)
    if chosen == "OKD" and not site.release.is_okd and not site.config.recovered:
        yield warn(
            "Only OKD's installer accepts featureSet OKD, and the release is not known to be OKD.", fix, location
        )


@check(
    "install_config.features",
    SITE4,
    applies=lambda site: (
        site.known_config and (site.setting("featureSet") or site.setting("featureGates") or _gated_keys(site))
    ),
)
def features(site: Site4) -> Iterator[Finding]:
    """featureSet and featureGates are valid, and enable the preview features that install-config uses."""
    config = site.config
    require_section(config, "featureSet", "featureGates")
    chosen, gates = (
        config.get("featureSet", ""),
        [(gate or "").partition("=") for gate in config.get("featureGates", [])],
    )
    if chosen:
        yield from _feature_set(site, chosen)
    if gates and chosen != rules.CUSTOM_FEATURES:
        problem, fix = "featureGates is set without its feature set.", f"Set featureSet: {rules.CUSTOM_FEATURES}."
        yield from refused(site, rules.FEATURE_GATES, problem, fix, config.location("featureGates", "featureSet"))
    for number, (_, _, value) in enumerate(gates):
        if value not in (*rules.GATE_ON, *rules.GATE_OFF):
            problem, fix = "An entry of featureGates has the wrong form.", "Write NAME=true or NAME=false."
            yield from refused(site, rules.FEATURE_GATES, problem, fix, config.location(f"featureGates.{number}"))
    yield from refused_choice(site, rules.OS_IMAGE_STREAM, "osImageStream", rules.OS_IMAGE_STREAMS)
    switched_on = [name for name, _, value in gates if value in rules.GATE_ON]
    for path in _gated_keys(site):
        gate, rule = rules.GATED_KEYS[path]
        if chosen not in rules.PREVIEWS and gate not in switched_on:
            problem = f"{path} is a preview feature, and its gate {gate} is off."
            fix = f"Use a later release, or set featureSet: {rules.PREVIEWS[0]}, which rules out upgrades."
            yield from refused(site, rule, problem, fix, config.location(path))
    claim = "The feature settings are valid and fit the release. The names of feature gates were not checked."
    yield passed(claim, config.location("featureSet", "featureGates", *_gated_keys(site)))
