"""The yum repositories, and the packages that they provide."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ...knowledge import content as known
from ...knowledge.releases import STATIC_PODS
from ...knowledge.variables import SUBSCRIBES
from ...model.connectivity import EPEL, INSTALLED_PACKAGES
from ...model.derived import once_per_site
from ...model.host import Host
from ...model.openshift3 import settings
from ...model.openshift3.repositories import Repository, epel_url, installs_packages, repositories_of
from ...model.openshift3.site import Site3
from ...model.pulls import Answer
from ...readers.host.machine import version_numbers
from ...wording import listing
from ..api import SITE3, Finding, MissingEvidence, check, fail, fail_or_warn, passed, warn
from ..hosts import each_host
from ..machines.answers import certificate_problem, connection_failure
from .health_checks import runs_health_checks

_HOSTS = each_host("master", "node")


class _Available(NamedTuple):
    versions: dict[str, set[str]]  # by package, installed or available
    gap: MissingEvidence | None  # why there may be more


def _is_for_the_install(site: Site3) -> bool:
    return not site.requirements.sources


def _answer(host: Host, repository: Repository) -> Answer:
    return Answer.of(host.connectivity.result(repository.key))


def _repositories(site: Site3, host: Host) -> list[Repository]:
    if not installs_packages(host):
        raise MissingEvidence("The host runs OpenShift from containers, not from packages.", status="skipped")
    found = repositories_of(site, host)
    if not found and not (host.system.is_enterprise_linux or host.system.is_fedora):
        raise MissingEvidence("The host's operating system does not use yum.", "system.os")
    return found


def _failure(site: Site3, answer: Answer) -> tuple[str, str | None]:
    if found := connection_failure(answer):
        return found
    if answer.outcome == "untrusted":
        return f"the certificate of {answer.host} {certificate_problem(answer, site.now)[0]}", None
    if answer.status == 200:
        return "its repodata/repomd.xml is not repository metadata", None
    return f"it answers {answer.status} for its metadata" if answer.host else "it has no repodata/repomd.xml", None


def _fix(host: Host, repository: Repository, answer: Answer) -> str:
    if repository.added_by_installer:
        return "Set openshift_enable_origin_repo=false, and give the hosts a repository that has these packages."
    is_unproxied = not answer.proxy and not answer.status and any(map(host.has, settings.PROXIES))
    hint = " yum does not use the inventory's proxy; set proxy= in /etc/yum.conf." if is_unproxied else ""
    return f"Correct the repository, or set enabled=0 for it.{hint}"


@check("registry.repository", SITE3, each=_HOSTS, live=True, applies=_is_for_the_install)
def repository(site: Site3, host: Host) -> Iterator[Finding]:
    """Every enabled yum repository responds, including those that the installer adds."""
    settings.require_enabled(host, "package_availability")
    if installs_packages(host) and (misread := host.system.misread_yum_files):
        for path, reason in misread.items():
            yield warn(f"yum misreads {path}: {reason}.", "Save it with Unix line endings.", [host.saw(reason, path)])
        return
    for each in _repositories(site, host):
        if not (each.urls or each.mirrorlist):
            message = "A repository has no URL. Unless a plugin gives it one, yum refuses to install anything."
            yield warn(message, "Set baseurl, or enabled=0.", [each.location])
            continue
        try:
            if (answer := _answer(host, each)).serves:
                claim = "Each enabled repository serves its metadata."
                yield passed(claim, [host.saw(f"{each.id}: {answer if answer.host else 'repodata/repomd.xml'}")])
                continue
            if answer.late and each.mirrorlist:
                raise MissingEvidence("Not every mirror of a repository was tested within the time limit.")
            reason, cause = _failure(site, answer)
        except MissingEvidence as gap:
            yield replace(gap.finding, evidence=(each.location,))
            continue
        is_optional = each.flag("skip_if_unavailable", False)
        yield fail_or_warn(
            f"A repository cannot be used: {reason}. "
            + ("yum skips it." if is_optional else "yum then refuses to install anything."),
            _fix(host, each, answer),
            [each.location, host.saw(f"{each.id}: {answer if answer.host else reason}")],
            fatal=not is_optional,
            caused_by=cause,
        )


@check("registry.epel", SITE3, each=_HOSTS, releases=known.INSTALLS_EPEL, live=True, applies=_is_for_the_install)
def epel(site: Site3, host: Host) -> Iterator[Finding]:
    """The epel-release package, which the installer needs for Origin, can be downloaded."""
    if not (epel_url(site, host) and installs_packages(host)):
        return
    settings.require_enabled(host, "package_availability")
    if (answer := Answer.of(host.connectivity.result(EPEL))).outcome != "open" or answer.status not in (200, 206):
        reason, cause = _failure(site, answer) if answer.outcome != "open" or not answer.status else (str(answer), None)
        yield fail(
            f'The epel-release package cannot be downloaded: {reason}. The installer stops at "Enable the EPEL repo".',
            f"Set {settings.EPEL_URL} to a copy of epel-release for EL 7, or to the name of an installed package.",
            [host.saw(epel_url(site, host))],
            caused_by=cause,
        )
    else:
        yield passed(
            "The package epel-release can be downloaded.", [host.saw(f"{epel_url(site, host)}: HTTP {answer.status}")]
        )


@once_per_site
def _indexes(site: Site3) -> dict[Repository, Answer]:
    """One host read each index for all."""
    found: dict[Repository, Answer] = {}
    for host in (host for host in site.reached if host.roles & {"master", "node"}):
        with suppress(MissingEvidence):
            answers = ((each, _answer(host, each)) for each in repositories_of(site, host) if each not in found)
            found |= {each: answer for each, answer in answers if answer.whole or answer.found}
    return found


def _available(site: Site3, host: Host) -> _Available:
    repositories = _repositories(site, host)
    installed = host.connectivity.result(INSTALLED_PACKAGES)
    if "text" not in installed and not installed.get("missing") and host.system.is_enterprise_linux:
        raise MissingEvidence("rpm did not list the installed packages.")
    rows, gap = installed.get("text", "").splitlines(), None
    for each in repositories:
        answer = _indexes(site).get(each, Answer())
        rows += answer.found
        if not answer.whole:
            reason = "The index of a repository could not be read completely within the time limit."
            gap = MissingEvidence(reason, "registry.repository", [host.saw(f"repository {each.id}")])
    if any(map(host.has, SUBSCRIBES)):
        gap = MissingEvidence("The repositories are not known until the installer has subscribed the host.")
    versions: dict[str, set[str]] = {}
    for name, _, version in (row.partition(" ") for row in rows):
        versions.setdefault(name, set()).add(version)
    return _Available(versions, gap)


def _names(host: Host, endings: tuple[str, ...]) -> list[str]:
    if (prefix := known.PACKAGE_PREFIXES.get(settings.deployment_type_of(host))) is None:
        raise MissingEvidence("The package names depend on an unknown deployment type.", "inventory.deployment_type")
    return [prefix + name if name[:1] in ("", "-") else name for name in endings]


@check("registry.release", SITE3, each=_HOSTS, live=True, applies=_is_for_the_install)
def release(site: Site3, host: Host) -> Iterator[Finding]:
    """The repositories have the OpenShift packages of the release to be installed, and of no later release."""
    settings.require_enabled(host, "package_version")
    names, (versions, gap) = _names(host, known.RELEASE_PACKAGES), _available(site, host)
    series = version_numbers(settings.wanted_version(site, host))
    wanted = max(series, version_numbers(host.text("openshift_pkg_version").partition("*")[0])[:3], key=len)
    available = {name: [version_numbers(each) for each in versions.get(name, ())] for name in names}
    seen = [host.saw(f"{name}: {listing(sorted(versions.get(name, ()))) or 'not available'}") for name in names]
    seen += host.location("openshift_release", "openshift_pkg_version")
    every = [version for found in available.values() for version in found]
    has_later = any(each[: len(series)] > series for each in every)
    if absent := [name for name in names if not any(each[: len(wanted)] == wanted for each in available[name])]:
        if gap:
            raise gap
        yield fail_or_warn(
            f"No enabled repository has {listing(absent)} {'.'.join(map(str, wanted))}, so yum cannot install it.",
            "Enable the repository of this release, or correct openshift_release and openshift_pkg_version.",
            seen,
            fatal=host.system.is_enterprise_linux or bool(versions),
        )
    elif has_later or (settings.is_enterprise(host) and len({tuple(v[:2]) for v in every}) > 1):
        what = "also have a later release" if has_later else "have several releases"
        message = f"The repositories {what}. The installer stops at its health check package_version."
        is_checked = not has_later or host.has("openshift_release") or STATIC_PODS.covers(site.release)
        fatal = runs_health_checks(site, host) and is_checked
        yield fail_or_warn(message, "Disable the repositories of other releases.", seen, fatal=fatal)
    elif gap:  # what was not read may have a later release
        raise gap
    else:
        yield passed("OpenShift's packages are installed or available at this release, and at no later one.", seen)


@check("registry.packages", SITE3, each=_HOSTS, live=True, applies=_is_for_the_install)
def packages(site: Site3, host: Host) -> Iterator[Finding]:
    """The other packages that the installer needs are installed or available."""
    settings.require_enabled(host, "package_availability")
    needed = [
        name for role, names in known.OTHER_PACKAGES.items() if role in host.roles for name in _names(host, names)
    ]
    versions, gap = _available(site, host)
    if host.system.is_fedora:
        raise MissingEvidence("The installer does not check Fedora's packages, whose names differ.", status="skipped")
    if absent := [name for name in needed if name not in versions]:
        if gap:
            raise gap
        yield warn(
            f"No enabled repository has a package named {listing(absent)}. Unless another provides it, the installer "
            "stops at its health check package_availability.",
            "Enable the base and extras repositories of the operating system.",
            [host.saw(f"not available: {' '.join(absent)}")],
        )
    else:
        seen = [host.saw(", ".join(f"{name} {max(versions[name])}" for name in needed))]
        yield passed("The other packages that the installer needs are installed or available.", seen)
