"""The syntax, names and machine pools in install-config.yaml."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...knowledge import install_rules as rules
from ...knowledge.install_config import PLATFORMS, VIP_PLATFORMS
from ...knowledge.install_rules import ALWAYS
from ...knowledge.releases4 import ALLOWS_TWO_MASTERS, Minors
from ...model.names import is_dns_name
from ...model.openshift4 import install_config
from ...model.openshift4.site import Site4
from ...readers.installer.install_config import REPEATED_KEY_EFFECT, UNKNOWN_KEY_EFFECT, InstallConfig
from ...readers.source import Problem
from ...wording import listing
from ..api import SITE4, Finding, Line, MissingEvidence, check, fail, passed, warn
from ..file_problems import file_faults
from ..wording import REJECTED, suggestion
from .config_rules import (
    has_wrong_type,
    location_of,
    refused,
    refused_choice,
    rejected,
    require_directory,
    require_typed,
)

_LONGEST_NAME, _LONGEST_DOMAIN = 54, 253
_CHOICES = {"hyperthreading": ("Enabled", "Disabled"), "architecture": ("amd64", "arm64", "ppc64le", "s390x")}


def _in_release(site: Site4, problem: Problem) -> Problem:
    """An unknown or repeated key stops the installer of some releases."""
    minors, stops = site.release.minors, f". {REJECTED.rstrip('.')}"
    if problem.reason.endswith(UNKNOWN_KEY_EFFECT):
        # A newer release may have keys that are not known here.
        if not site.release.newer and any(each.covers(minors) for each in rules.UNKNOWN_KEY):
            reason = problem.reason.removesuffix(UNKNOWN_KEY_EFFECT) + stops
            return replace(problem, reason=reason, fatal=True, is_refusal=True)
    elif problem.reason.endswith(REPEATED_KEY_EFFECT) and rules.REPEATED_KEY.overlap(minors):
        is_certain = rules.REPEATED_KEY.covers(minors)
        effect = stops if is_certain else f"{stops} in {rules.REPEATED_KEY}"
        reason = problem.reason.removesuffix(REPEATED_KEY_EFFECT) + effect
        return replace(problem, reason=reason, fatal=is_certain, is_refusal=True)
    return problem


def _is_of_later_release(site: Site4, config: InstallConfig, path: str) -> bool:
    first = rules.KEYS_SINCE.get(path)
    return bool(first and not config.recovered and not Minors(first).overlap(site.release.minors))


def _keys_of_later_releases(site: Site4, config: InstallConfig) -> Iterator[Problem]:
    for path, first in rules.KEYS_SINCE.items():
        if path in config.lines and _is_of_later_release(site, config, path):
            reason = f"{path} is a key of 4.{first} and later, not of {site.release.minors}{UNKNOWN_KEY_EFFECT}"
            is_vip_list = path.lower().endswith("vips")
            remedy = "Write one address, under the same key without its last s" if is_vip_list else "Delete it"
            fix = f"{remedy}, or use the installer of a release that has it."
            yield Problem(config.file, config.lines[path], reason, fix, fatal=False)


@check("install_config.file", SITE4)
def file(site: Site4) -> Iterator[Finding]:
    """install-config.yaml exists or can be recovered, is valid YAML, and has known main keys of the right type."""
    require_directory(site)
    configs, problems = site.directory.configs, site.directory.config_problems
    problems = [*(p for p in problems if p.fatal), *(p for config in configs for p in config.problems)]
    if not problems and not configs:
        raise MissingEvidence("There is no install-config.yaml yet.", status="skipped")
    problems += [each for config in configs for each in _keys_of_later_releases(site, config)]
    yield from file_faults(_in_release(site, each) for each in problems)
    for config in configs:
        claim = (
            "The install-config was recovered from the files that the installer generated."
            if config.recovered
            else "The install-config is valid YAML with known keys and types. Most platform settings are not checked."
        )
        yield passed(claim, [Line(f"keys: {', '.join(key for key in config.lines if '.' not in key)}", config.file)])


@check("install_config.identity", SITE4)
def identity(site: Site4) -> Iterator[Finding]:
    """apiVersion is v1, metadata.name and baseDomain are valid DNS names, and one platform is set."""
    config = site.config
    if config.get("apiVersion") not in ("v1", "v1beta3", "v1beta4") and not config.recovered:
        yield rejected("apiVersion is not v1.", "Set apiVersion: v1.", location_of(config, "apiVersion"))
    for path in ("metadata.name", "baseDomain"):
        name = config.get(path, "")
        is_valid = is_dns_name(name.removesuffix(".") if path == "baseDomain" else name)
        if not is_valid and not has_wrong_type(config, path):
            problem = f'{path} "{name}" is not a DNS name' if name else f"{path} is missing"
            fix = f"Set {path}, using only lower-case letters, digits, hyphens and dots."
            yield rejected(f"{problem}.", fix, location_of(config, path))
    name, location = config.get("metadata.name", ""), config.location("metadata.name")
    platform = install_config.platform(config)
    if len(name) > _LONGEST_NAME:
        yield rejected(f"metadata.name is longer than {_LONGEST_NAME} characters.", "Shorten it.", location)
    if len(install_config.cluster_domain(config)) > _LONGEST_DOMAIN >= len(config.get("baseDomain", "")):
        problem = f"metadata.name and baseDomain together are longer than {_LONGEST_DOMAIN} characters."
        yield rejected(problem, "Shorten them.", config.location("metadata.name", "baseDomain"))
    if "." in name and platform in VIP_PLATFORMS:
        fix = "Move the part after the dot to baseDomain."
        yield rejected(f"metadata.name must not contain a dot on {platform}.", fix, location)
    yield from _one_platform(site, config)
    require_typed(config, "metadata.name", "baseDomain", "platform")
    yield passed(
        "In install-config, metadata.name and baseDomain are valid DNS names, and one platform is set.",
        config.location("metadata.name", "baseDomain", f"platform.{platform}"),
    )
    if not config.recovered:
        yield passed("The installer supports the apiVersion.", config.location("apiVersion"))


def _one_platform(site: Site4, config: InstallConfig) -> Iterator[Finding]:
    written = [key for key in PLATFORMS if config.get(f"platform.{key}") is not None]
    chosen = [key for key in written if not _is_of_later_release(site, config, f"platform.{key}")]
    if len(chosen) == 1 or any(path.startswith("platform") for path in config.mistyped):
        return
    problem = f"Several platforms are set: {listing(chosen)}" if chosen else "No known platform is set"
    if written and not chosen:
        problem += f": {site.release.minors} does not have {listing(written, 'or')}"
    fix = "Set exactly one. For user-provisioned machines, use `none: {}`, with the braces."
    yield rejected(f"{problem}.", fix, location_of(config, "platform"))


@check("install_config.domain", SITE4, applies=lambda site: site.options.cluster_domain and site.options.install_dir)
def domain(site: Site4) -> Iterator[Finding]:
    """The cluster domain in install-config matches shiftready_cluster_domain."""
    typed = install_config.cluster_domain(site.config)
    if not typed:
        raise MissingEvidence("install-config has no cluster domain.", "install_config.identity")
    location = site.config.location("metadata.name", "baseDomain")
    if typed == site.options.cluster_domain:
        yield passed("The cluster domain in install-config is the expected one.", location)
    else:
        message = f"install-config has the cluster domain {typed}, but the site uses {site.options.cluster_domain}."
        yield fail(
            message, "Correct metadata.name, baseDomain or the expected domain (shiftready_cluster_domain).", location
        )


@check("install_config.pools", SITE4)
def pools(site: Site4) -> Iterator[Finding]:
    """The control plane has a size that etcd supports, and the pools' names and CPU settings are valid."""
    config = site.config
    yield from _control_plane_size(site, config)
    computes, every_pool = install_config.compute_pools(config), install_config.pools(config)
    allowed = ("worker", "edge") if install_config.platform(config) == "aws" else ("worker",)
    names = [config.get(f"{pool}.name", "") for pool in computes]
    for number, (pool, name) in enumerate(zip(computes, names)):
        if has_wrong_type(config, pool):
            continue
        if name not in allowed or name in names[:number]:
            problem = f"Two compute pools are named {name}" if name == "worker" else f'A compute pool is named "{name}"'
            fix = f"Keep one compute pool and name it worker.{' The pool edge is for AWS.' * (name == 'edge')}"
            yield rejected(f"{problem}.", fix, location_of(config, f"{pool}.name"))
        if config.get(f"{pool}.replicas", 0) < 0:
            yield rejected("replicas is negative.", "Set it to 0 or more.", config.location(f"{pool}.replicas"))
    yield from _mixed_architectures(site, config)
    for key, choices in _CHOICES.items():
        for pool in every_pool:
            yield from refused_choice(site, ALWAYS, f"{pool}.{key}", choices)
    yield from _cpu_partitioning(config)
    require_typed(config, "controlPlane", "compute")
    yield passed("The control plane has a size that etcd supports.", location_of(config, "controlPlane.replicas"))
    yield passed("The compute pools have valid names.", config.location(*(f"{pool}.name" for pool in computes)))
    for key in _CHOICES:
        if locations := config.location(*(f"{pool}.{key}" for pool in every_pool)):
            yield passed(f"The setting {key} has a valid value.", locations)


def _cpu_partitioning(config: InstallConfig) -> Iterator[Finding]:
    key, modes = "cpuPartitioningMode", rules.CPU_PARTITIONING_MODES
    if (mode := config.get(key)) in modes:
        yield passed(f"The setting {key} has a valid value.", config.location(key))
    elif mode:
        yield warn(
            f'The installer takes {key} "{mode}" for None. CPU partitioning cannot be turned on after the install.',
            f"Use {listing(modes, 'or')}.{suggestion(mode, modes)}",
            config.location(key),
        )


def _mixed_architectures(site: Site4, config: InstallConfig) -> Iterator[Finding]:
    """A pool that names none gets the installer's own, which the file does not show."""
    paths = [f"{pool}.architecture" for pool in ("controlPlane", *install_config.compute_pools(config))]
    named = list(dict.fromkeys(filter(None, map(config.get, paths))))
    if len(named) > 1 and site.topology.needs_dns:
        has_arm_workers = named == ["amd64", "arm64"] and install_config.platform(config) == "baremetal"
        yield from refused(
            site,
            rules.ARM_WORKERS_ON_BAREMETAL if has_arm_workers else ALWAYS,
            "The control plane and the workers differ in architecture.",
            "Install with one architecture, and add workers of the other one later.",
            config.location(*paths),
        )


def _control_plane_size(site: Site4, config: InstallConfig) -> Iterator[Finding]:
    count, location = install_config.master_count(config), config.location("controlPlane.replicas")
    has_tiebreak = config.get("arbiter") is not None or config.get("controlPlane.fencing") is not None
    fix = "Set controlPlane.replicas to 3, or to 1 for a single node."
    if count < 1:
        yield rejected(f"controlPlane.replicas is {count}.", fix, location)
    elif count == 2 and not (has_tiebreak and ALLOWS_TWO_MASTERS.overlap(site.release.minors)):
        message = f"Two masters need an arbiter or fencing, supported in {ALLOWS_TWO_MASTERS}."
        yield fail(f"{message} Otherwise bootstrap never completes.", fix, location)
    elif count > 5:
        yield warn(f"controlPlane.replicas is {count}, but no release supports more than 5.", fix, location)


@check(
    "install_config.bootstrap_in_place",
    SITE4,
    applies=lambda site: site.setting("bootstrapInPlace") is not None and not site.directory.is_for_agent,
)
def bootstrap_in_place(site: Site4) -> Iterator[Finding]:
    """bootstrapInPlace names a disk, and the cluster has one master."""
    config, disk = site.config, "bootstrapInPlace.installationDisk"
    require_typed(config, disk, "controlPlane.replicas")
    location = config.location("bootstrapInPlace", disk, "controlPlane.replicas")
    # Other commands ignore the section, so beside several masters it may be a mere leftover.
    effect = "`create single-node-ignition-config` stops there, and the other commands ignore the section."
    if (masters := install_config.master_count(config)) != 1:
        fix = "Set controlPlane.replicas to 1, or delete bootstrapInPlace."
        yield warn(f"bootstrapInPlace is set, but controlPlane.replicas is {masters}. {effect}", fix, location)
    elif not config.get(disk):
        fix = "Set it to the node's disk, such as /dev/disk/by-id/ID."
        yield fail(f"bootstrapInPlace has no installationDisk. {effect}", fix, location)
    yield passed("The bootstrapInPlace section names a disk, and there is one master.", location)
