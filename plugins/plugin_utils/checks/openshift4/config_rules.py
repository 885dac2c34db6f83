"""What the checks of install-config.yaml are written with: the installer's refusals, and guards on what was read."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator

from ...knowledge.install_rules import Refusal
from ...knowledge.releases4 import NEWEST
from ...model.openshift4.inputs import not_given
from ...model.openshift4.site import Site4
from ...readers.installer.install_config import InstallConfig
from ...wording import listing
from ..api import Finding, Line, MissingEvidence, fail
from ..severity import in_releases, softened
from ..wording import REJECTED, suggestion


def rejected(problem: str, fix: str, evidence: Iterable[Line]) -> Finding:
    return fail(f"{problem} {REJECTED}", fix, evidence, is_refusal=True)


def refused(site: Site4, rule: Refusal, problem: str, fix: str, evidence: Iterable[Line]) -> Iterator[Finding]:
    """What the installer of some releases rejects. It has accepted a config that was recovered from its output."""
    if site.config.recovered:
        return
    finding, release = rejected(problem, fix, evidence), site.release
    if release.newer and rule.certain and rule.certain.first > 1 and rule.certain.overlap(release.minors):
        yield softened(finding, f"That is true of 4.{NEWEST}; the rules of {release.newer} are not known.")
    elif rule.certain and rule.certain.overlap(release.minors):
        yield from in_releases(site, rule.certain, finding)
    elif rule.possible and rule.possible.overlap(release.minors):
        yield softened(finding, f"Whether every installer of {rule.possible} does is not known.")


def refused_choice(site: Site4, rule: Refusal, path: str, choices: Collection[str]) -> Iterator[Finding]:
    """For a key that may be left out."""
    if (value := site.config.get(path)) and value not in choices:
        fix = f"Use {listing(choices, 'or')}.{suggestion(value, choices)}"
        yield from refused(
            site, rule, f'{path.rpartition(".")[2]} cannot be "{value}".', fix, site.config.location(path)
        )


def require_directory(site: Site4) -> None:
    if not site.options.install_dir:
        raise not_given("install directory was", "install_dir")
    site.require_files()


def location_of(config: InstallConfig, *paths: str) -> list[Line]:
    return config.location(*paths) or [Line(f"{paths[0]} is not set", config.file)]


def has_wrong_type(config: InstallConfig, path: str) -> bool:
    """install_config.file has reported a wrong type for this key or one of its parents."""
    return any(f"{path}.".startswith(f"{mistyped}.") for mistyped in config.mistyped)


def require_typed(config: InstallConfig, *paths: str) -> None:
    """A value of the wrong type is dropped when the file is read, so no check has seen it."""
    for mistyped in config.mistyped:
        if any(f"{mistyped}.".startswith(f"{path}.") or path.startswith(f"{mistyped}.") for path in paths):
            raise MissingEvidence(f"{mistyped} has a value of the wrong type.", "install_config.file")


def require_section(config: InstallConfig, *paths: str) -> None:
    if not config.has_sections:
        raise MissingEvidence(f"The saved evidence does not hold the settings under {paths[0]}.", status="skipped")
    require_typed(config, *paths)
