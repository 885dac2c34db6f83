"""Which mirrors a machine tries for a repository. Source: pkg/sysregistriesv2 of containers/image."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from posixpath import basename, dirname

from ...readers.addresses import is_loopback
from ...readers.installer.images import mirrored_part
from ...readers.installer.mirror_sets import NEVER_CONTACT_SOURCE, MirrorRule
from ...readers.source import Line
from ..names import url_host
from . import install_config
from .inputs import SiteInputs

_INSTALLER_SETS = ("image-digest-mirror-set.yaml", "image-content-source-policy.yaml")


def config_rules(site: SiteInputs) -> list[MirrorRule]:
    """The installer makes them for pulls by digest only."""
    if not (config := site.known_config):
        return []
    rules = []
    for path, mirror in install_config.mirrors(config).items():
        entry = path.partition(".mirrors.")[0]
        location = next(iter(config.location(path)), Line(mirror, config.file))
        blocks = config.get(f"{entry}.sourcePolicy") == NEVER_CONTACT_SOURCE
        rules.append(MirrorRule(config.get(f"{entry}.source", ""), mirror, location, blocks_source=blocks))
    return rules


def uses_mirror_folder(site: SiteInputs) -> bool:
    """The agent-based installer makes mirror/ anew from an install-config.yaml that lies in the directory."""
    return not any(not config.recovered for config in site.directory.configs)


def boot_rules(site: SiteInputs) -> list[MirrorRule]:
    """Those of the bootstrap machine or the agent's image, which do not read the extra manifests."""
    own = site.files.mirrors.registries_conf
    return own if own and uses_mirror_folder(site) else config_rules(site)


def cluster_rules(site: SiteInputs) -> list[MirrorRule]:
    """Those of the installed nodes."""
    return [*boot_rules(site), *site.files.mirrors.manifests]


def applied_manifests(site: SiteInputs) -> list[MirrorRule]:
    """The bootstrap machine copies openshift/ into manifests/, over any file of the same name."""
    rules = [(rule.location.file or "", rule) for rule in site.files.mirrors.manifests]
    copied = {basename(file): file for file, _ in rules if basename(dirname(file)) == "openshift"}
    return [rule for file, rule in rules if copied.get(basename(file), file) == file]


def installer_set(site: SiteInputs) -> list[MirrorRule]:
    """The mirror set that the installer has yet to make from install-config.

    In an agent-based install, assisted-service writes that install-config from registries.conf, without any policy. The
    extra manifests are renamed on their way, so none replaces the set.
    """
    if site.directory.is_for_agent:
        passed_on = (rule for rule in boot_rules(site) if rule.mirror and rule.by_digest and not rule.is_relocated)
        return [replace(rule, blocks_source=False) for rule in passed_on]
    files = {basename(rule.location.file or "") for rule in site.files.mirrors.manifests}
    return [] if site.directory.has_manifests or files.intersection(_INSTALLER_SETS) else config_rules(site)


def matching(rules: Iterable[MirrorRule], name: str) -> list[MirrorRule]:
    """If several sources match, only the longest counts, even if it has no mirror for this kind of pull."""
    found = [rule for rule in rules if mirrored_part(rule.source, name)]
    longest = max((rule.source for rule in found), key=len, default="")
    return [rule for rule in found if rule.source == longest]


def mirrors_in(rules: Iterable[MirrorRule], name: str, *, by_tag: bool = False) -> dict[str, Line]:
    """The repository's name in each of its mirrors, with the line that sets it."""
    found: dict[str, Line] = {}
    for rule in matching(rules, name):
        if rule.mirror and (rule.by_tag if by_tag else rule.by_digest):
            found.setdefault(rule.mirror + name.removeprefix(mirrored_part(rule.source, name)), rule.location)
    return found


def is_on_localhost(repository: str) -> bool:
    """The name reaches the machines unchanged, so each asks itself."""
    host = url_host(f"https://{repository}")
    return is_loopback(host) or host in ("localhost", "localhost.localdomain") or host.endswith(".localhost")


def is_blocked(rules: Iterable[MirrorRule], name: str) -> bool:
    """Whether the repository itself is never contacted."""
    return any(rule.blocks_source for rule in matching(rules, name))
