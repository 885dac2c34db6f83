"""The shape of the cluster in install-config.yaml."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge.install_config import CLOUD_PLATFORMS, PLATFORMS, VIP_PLATFORMS
from ...knowledge.releases4 import ALLOWS_TWO_MASTERS, REFUSES_INTERNAL_OFF_CLOUD
from ...model.finding import Finding, MissingEvidence, fail, fail_or_warn, passed, warn
from ...model.names import is_dns_name
from ...model.openshift4 import install_config
from ...model.openshift4.inputs import not_given
from ...model.openshift4.master_count import count_masters
from ...model.openshift4.site import Site4
from ...readers.installer.install_config import InstallConfig
from ...readers.source import Line
from ...wording import listing
from ..api import check
from ..file_problems import file_faults
from ..scopes import SITE4
from ..severity import in_releases
from ..wording import suggestion

REFUSED = "The installer refuses the file."
_LONGEST_NAME = 54
_CHOICES = {"hyperthreading": ("Enabled", "Disabled"), "architecture": ("amd64", "arm64", "ppc64le", "s390x")}


def require_directory(site: Site4) -> None:
    if not site.options.install_dir:
        raise not_given("install directory was", "install_dir")
    site.require_files()


def location_of(config: InstallConfig, *paths: str) -> list[Line]:
    return config.location(*paths) or [Line(f"{paths[0]} is not set", config.file)]


def was_refused(config: InstallConfig, path: str) -> bool:
    """install_config.file has reported its type, or that of what holds it."""
    return any(f"{path}.".startswith(f"{mistyped}.") for mistyped in config.mistyped)


def require_typed(config: InstallConfig, *paths: str) -> None:
    """A value of the wrong type is left out as the file is read, so nothing has judged it."""
    for mistyped in config.mistyped:
        if any(f"{mistyped}.".startswith(f"{path}.") or path.startswith(f"{mistyped}.") for path in paths):
            raise MissingEvidence(f"{mistyped} has a value of the wrong type.", "install_config.file")


@check("install_config.file", SITE4)
def file(site: Site4) -> Iterator[Finding]:
    """install-config.yaml is there or can be recovered, is YAML, and its main keys are known and of the right type."""
    require_directory(site)
    configs, problems = site.directory.configs, site.directory.config_problems
    problems = [*(p for p in problems if p.fatal), *(p for config in configs for p in config.problems)]
    if not problems and not configs:
        raise MissingEvidence("There is no install-config.yaml yet.", status="skipped")
    yield from file_faults(problems)
    for config in configs:
        claim = (
            "install-config was recovered from what the installer made of it."
            if config.recovered
            else "install-config.yaml is YAML, and its keys are known and of the right type. "
            "Most of what stands under a platform was not looked into."
        )
        yield passed(claim, [Line(f"keys: {', '.join(key for key in config.lines if '.' not in key)}", config.file)])


@check("install_config.identity", SITE4)
def identity(site: Site4) -> Iterator[Finding]:
    """apiVersion is v1, metadata.name and baseDomain are valid names, and one platform is named."""
    config = site.config
    if config.get("apiVersion") not in ("v1", "v1beta3", "v1beta4") and not config.recovered:
        yield fail(f"apiVersion is not v1. {REFUSED}", "Write apiVersion: v1.", location_of(config, "apiVersion"))
    for path in ("metadata.name", "baseDomain"):
        name = config.get(path, "")
        if not is_dns_name(name.removesuffix(".") if path == "baseDomain" else name) and not was_refused(config, path):
            said = f'{path} "{name}" is not a DNS name' if name else f"{path} is missing"
            fix = f"Set {path}, in lower-case letters, digits, hyphens and dots."
            yield fail(f"{said}. {REFUSED}", fix, location_of(config, path))
    name, platform = config.get("metadata.name", ""), install_config.platform(config)
    if len(name) > _LONGEST_NAME:
        message = f"metadata.name has more than {_LONGEST_NAME} characters. {REFUSED}"
        yield fail(message, "Shorten it.", config.location("metadata.name"))
    if "." in name and platform in VIP_PLATFORMS:
        message = f"metadata.name may have no dot on {platform}. {REFUSED}"
        yield fail(message, "Move what follows the dot into baseDomain.", config.location("metadata.name"))
    chosen = [key for key in PLATFORMS if config.get(f"platform.{key}") is not None]
    is_reported = any(path.startswith("platform") for path in config.mistyped)
    if len(chosen) != 1 and not is_reported:
        said = f"platform names both {listing(chosen)}" if chosen else "platform names no platform"
        fix = "Name exactly one. For your own machines that is `none: {}`, with the braces."
        yield fail(f"{said}. {REFUSED}", fix, location_of(config, "platform"))
    require_typed(config, "metadata.name", "baseDomain", "platform")
    yield passed(
        "metadata.name and baseDomain are valid names, and one platform is named.",
        config.location("metadata.name", "baseDomain", f"platform.{platform}"),
    )
    if not config.recovered:
        yield passed("apiVersion is one that the installer reads.", config.location("apiVersion"))


@check("install_config.domain", SITE4, applies=lambda site: site.options.cluster_domain and site.options.install_dir)
def domain(site: Site4) -> Iterator[Finding]:
    """install-config is for the cluster that shiftready_cluster_domain names."""
    typed = install_config.cluster_domain(site.config)
    if not typed:
        raise MissingEvidence("install-config does not name the cluster.", "install_config.identity")
    if typed == site.options.cluster_domain:
        claim = "install-config is for the cluster that shiftready_cluster_domain names."
        yield passed(claim, site.config.location("metadata.name", "baseDomain"))
    else:
        yield fail(
            f"install-config makes the cluster {typed}, but the site is set up for {site.options.cluster_domain}.",
            "Correct metadata.name, baseDomain or shiftready_cluster_domain.",
            site.config.location("metadata.name", "baseDomain"),
        )


@check("install_config.pools", SITE4)
def pools(site: Site4) -> Iterator[Finding]:
    """The control plane has a size that etcd can run with, and the pools' names and CPU settings are valid."""
    config = site.config
    yield from _control_plane_size(site, config)
    computes = [f"compute.{number}" for number in range(len(config.get("compute", [])))]
    names = [config.get(f"{pool}.name", "") for pool in computes]
    for number, (pool, name) in enumerate(zip(computes, names)):
        if was_refused(config, pool):
            continue
        if name not in ("worker", "edge") or name in names[:number]:
            said = f"Two compute pools are named {name}" if name == "worker" else f'A compute pool is named "{name}"'
            fix = "Keep one compute pool and name it worker."
            yield fail(f"{said}. {REFUSED}", fix, location_of(config, f"{pool}.name"))
        if config.get(f"{pool}.replicas", 0) < 0:
            yield fail(f"replicas is negative. {REFUSED}", "Write 0 or more.", config.location(f"{pool}.replicas"))
    paths = [f"{pool}.architecture" for pool in ("controlPlane", *computes)]
    if len(set(map(config.get, paths)) - {None}) > 1 and site.topology.needs_dns:
        message = f"The control plane and the workers differ in architecture. {REFUSED}"
        yield fail(
            message, "Install with one architecture, and add the other's workers later.", config.location(*paths)
        )
    for key, choices in _CHOICES.items():
        for path in (f"{pool}.{key}" for pool in ("controlPlane", *computes)):
            if (value := config.get(path)) and value not in choices:
                fix = f"Write {listing(choices, 'or')}.{suggestion(value, choices)}"
                yield fail(f'{key} cannot be "{value}". {REFUSED}', fix, config.location(path))
    require_typed(config, "controlPlane", "compute")
    yield passed("The control plane has a size that etcd can run with.", location_of(config, "controlPlane.replicas"))
    yield passed("The compute pools have valid names.", config.location(*(f"{pool}.name" for pool in computes)))
    for key in _CHOICES:
        locations = config.location(*(f"{pool}.{key}" for pool in ("controlPlane", *computes)))
        if locations:
            yield passed(f"{key} has a valid value.", locations)


def _control_plane_size(site: Site4, config: InstallConfig) -> Iterator[Finding]:
    count, location = install_config.master_count(config), config.location("controlPlane.replicas")
    has_tiebreak = config.get("arbiter") is not None or config.get("controlPlane.fencing") is not None
    fix = "Set controlPlane.replicas to 3, or to 1 for a single node."
    if count < 1:
        yield fail(f"controlPlane.replicas is {count}. {REFUSED}", fix, location)
    elif count == 2 and not (has_tiebreak and ALLOWS_TWO_MASTERS.overlap(site.release.minors)):
        message = (
            f"Two masters need an arbiter or fencing, which {ALLOWS_TWO_MASTERS} offer. Bootstrap never completes."
        )
        yield fail(message, fix, location)
    elif count > 5:
        yield warn(f"controlPlane.replicas is {count}, but no release supports more than 5.", fix, location)


def _lists_nodes(site: Site4) -> bool:
    return bool(site.config and site.nodes.with_role("master")) and site.topology.needs_dns


def _masters(site: Site4) -> Iterator[Finding]:
    (masters, left_over, without_entry, without_record), wanted = count_masters(site), site.nodes.master_count
    lines = [
        *location_of(site.config, "controlPlane.replicas"),
        *(line for node in masters for line in node.locations[:1]),
    ]
    said = f"controlPlane.replicas is {wanted}, but the site has {len(masters)}: {listing(masters)}."
    if wanted < 1:
        raise MissingEvidence("controlPlane.replicas is not a size of a control plane.", "install_config.pools")
    if len(masters) < wanted:
        message = f"{said} Bootstrap waits for exactly that many masters."
        yield fail_or_warn(message, "Make the two agree.", lines, fatal=bool(site.options.nodes))
    elif len(masters) > wanted + install_config.arbiter_count(site.config):  # an arbiter's name need not tell
        yield warn(
            f"{said} The installer lays the control plane out for {wanted}, which cannot be changed afterwards."
            if wanted == 1
            else f"{said} Bootstrap ends once {wanted} have joined, and does not wait for the others.",
            "Make the two agree, or take the machines that are not this cluster's out of the files.",
            lines,
        )
    elif len(masters) - len(without_entry) < wanted:
        yield warn(
            f"controlPlane.replicas is {wanted}, but the boot menus have entries for only "
            f"{len(masters) - len(without_entry)} masters, and none for {listing(without_entry)}. "
            "Bootstrap waits for all of them.",
            "Add the entry, or give its file in shiftready_boot_files. Ignore this if the machine boots another way.",
            lines,
        )
    elif len(masters) - len(without_record) < wanted:
        yield warn(
            f"controlPlane.replicas is {wanted}, but the DNS files have records for only "
            f"{len(masters) - len(without_record)} masters, and none for {listing(without_record)}.",
            "Add its A and PTR records, or correct its address where it is mistyped.",
            lines,
        )
    else:
        yield passed("The site shows as many masters as controlPlane.replicas asks for.", lines)
        if left_over:
            claim = "Further ones, which no pool or boot menu has, were taken for spares."
            yield passed(claim, [line for node in left_over for line in node.locations[:1]])


@check("install_config.replicas", SITE4, applies=_lists_nodes)
def replicas(site: Site4) -> Iterator[Finding]:
    """The site has the masters that install-config counts on, and somewhere for the routers to run."""
    config, workers = site.config, site.nodes.with_role("worker")
    require_typed(config, "controlPlane.replicas")
    yield from _masters(site)
    require_typed(config, "compute")
    is_stated = bool(site.options.nodes)  # files may not show every machine
    if site.nodes.masters_schedulable is False and len(workers) < site.topology.router_replicas:
        yield fail_or_warn(
            f"The masters will not be schedulable and the site has {'one worker' if workers else 'no worker'}. "
            "The two routers have no room, so the ingress, console and authentication operators do not settle.",
            "Add workers, or set compute replicas to 0 and leave mastersSchedulable true.",
            location_of(config, "compute.0.replicas"),
            fatal=not workers and (is_stated or site.directory.masters_schedulable == [False]),
        )
    elif len(workers) >= site.topology.router_replicas:
        yield passed(
            "It has workers enough for the routers.", [line for node in workers for line in node.locations[:1]]
        )


@check("install_config.publish", SITE4, applies=lambda site: site.config.get("publish"))
def publish(site: Site4) -> Iterator[Finding]:
    """publish has a known value, and is Internal only where the installer allows that."""
    config, choices = site.config, ("External", "Internal", "Mixed")
    value, location, platform = config.get("publish"), config.location("publish"), install_config.platform(config)
    if value not in choices:
        yield fail(f'publish cannot be "{value}". {REFUSED}', f"Write {listing(choices[:2], 'or')}.", location)
    elif value == "Internal" and platform and platform not in CLOUD_PLATFORMS and not config.recovered:
        message = f"publish: Internal is for cloud platforms, not {platform}. {REFUSED}"
        yield from in_releases(site, REFUSES_INTERNAL_OFF_CLOUD, fail(message, "Delete the line.", location))
    if value == "Mixed":
        raise MissingEvidence(
            "publish: Mixed depends on the platform and on operatorPublishingStrategy, which is not judged."
        )
    yield passed("publish has a value that the platform accepts.", location)
