"""The yum repositories, and the packages that they offer."""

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
from ...model.finding import Finding, MissingEvidence, fail, fail_or_warn, passed, warn
from ...model.host import Host
from ...model.openshift3 import content
from ...model.openshift3.repositories import Repository, epel_url, installs_packages, repositories_of
from ...model.openshift3.site import Site3
from ...model.pulls import Answer
from ...readers.host.machine import version_numbers
from ...wording import listing
from ..api import check
from ..hosts import each_host
from ..machines.answers import certificate_problem, connection_failure
from ..scopes import SITE3
from .health_checks import runs_health_checks


class _Offer(NamedTuple):
    versions: dict[str, set[str]]  # by package, installed or on offer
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
        raise MissingEvidence("The host's system does not use yum.", "system.os")
    return found


def _trouble(site: Site3, answer: Answer) -> tuple[str, str | None]:
    if found := connection_failure(answer):
        return found
    if answer.outcome == "untrusted":
        return f"the certificate of {answer.host} {certificate_problem(answer, site.now)[0]}", None
    if answer.status == 200:
        return "what it serves as repodata/repomd.xml is no repository's", None
    return f"it answers {answer.status} for its metadata" if answer.host else "it has no repodata/repomd.xml", None


def _fix(host: Host, repository: Repository, answer: Answer) -> str:
    if repository.added_by_installer:
        return "Set openshift_enable_origin_repo=false, and give the hosts a repository that has these packages."
    is_unproxied = not answer.proxy and not answer.status and any(map(host.has, content.PROXIES))
    hint = " yum does not use the inventory's proxy; set proxy= in /etc/yum.conf." if is_unproxied else ""
    return f"Correct the repository, or set enabled=0 for it.{hint}"


@check("registry.repository", SITE3, each=each_host("master", "node"), live=True, applies=_is_for_the_install)
def repository(site: Site3, host: Host) -> Iterator[Finding]:
    """Every enabled yum repository answers, those that the installer adds too."""
    content.require_enabled(host, "package_availability")
    if installs_packages(host) and (misread := host.system.misread_yum_files):
        for path, reason in misread.items():
            yield warn(f"yum misreads {path}: {reason}.", "Save it with Unix line ends.", [host.saw(reason, path)])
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
                raise MissingEvidence("Not every mirror of a repository was tried in time.")
            reason, cause = _trouble(site, answer)
        except MissingEvidence as gap:
            yield replace(gap.finding, evidence=(each.location,))
            continue
        is_optional = each.flag("skip_if_unavailable", False)
        yield fail_or_warn(
            f"A repository cannot be used: {reason}. "
            + ("yum passes over it." if is_optional else "yum then refuses to install anything."),
            _fix(host, each, answer),
            [each.location, host.saw(f"{each.id}: {answer if answer.host else reason}")],
            fatal=not is_optional,
            caused_by=cause,
        )


@check(
    "registry.epel",
    SITE3,
    each=each_host("master", "node"),
    releases=known.INSTALLS_EPEL,
    live=True,
    applies=_is_for_the_install,
)
def epel(site: Site3, host: Host) -> Iterator[Finding]:
    """The package that enables EPEL, which the installer fetches for Origin, can be had."""
    if not (epel_url(site, host) and installs_packages(host)):
        return
    content.require_enabled(host, "package_availability")
    if (answer := Answer.of(host.connectivity.result(EPEL))).outcome != "open" or answer.status not in (200, 206):
        reason, cause = _trouble(site, answer) if answer.outcome != "open" or not answer.status else (str(answer), None)
        yield fail(
            f'EPEL\'s package cannot be fetched: {reason}. The installer stops at "Enable the EPEL repo".',
            f"Set {content.EPEL_URL} to a copy of epel-release for EL 7, or to the name of an installed package.",
            [host.saw(epel_url(site, host))],
            caused_by=cause,
        )
    else:
        yield passed("EPEL's package can be fetched.", [host.saw(f"{epel_url(site, host)}: HTTP {answer.status}")])


@once_per_site
def _indexes(site: Site3) -> dict[Repository, Answer]:
    """One host read each index for all."""
    found: dict[Repository, Answer] = {}
    for host in (host for host in site.surveyed if host.roles & {"master", "node"}):
        with suppress(MissingEvidence):
            answers = ((each, _answer(host, each)) for each in repositories_of(site, host) if each not in found)
            found |= {each: answer for each, answer in answers if answer.whole or answer.found}
    return found


def _offer(site: Site3, host: Host) -> _Offer:
    repositories = _repositories(site, host)
    installed = host.connectivity.result(INSTALLED_PACKAGES)
    if "text" not in installed and not installed.get("missing") and host.system.is_enterprise_linux:
        raise MissingEvidence("rpm did not tell which packages are installed.")
    rows, gap = installed.get("text", "").splitlines(), None
    for each in repositories:
        answer = _indexes(site).get(each, Answer())
        rows += answer.found
        if not answer.whole:
            reason = "The index of a repository could not be read whole in time."
            gap = MissingEvidence(reason, "registry.repository", [host.saw(f"repository {each.id}")])
    if any(map(host.has, SUBSCRIBES)):
        gap = MissingEvidence("The installer subscribes the host, and only then are its repositories known.")
    versions: dict[str, set[str]] = {}
    for name, _, version in (row.partition(" ") for row in rows):
        versions.setdefault(name, set()).add(version)
    return _Offer(versions, gap)


def _names(host: Host, endings: tuple[str, ...]) -> list[str]:
    if (prefix := known.PACKAGE_PREFIXES.get(content.deployment_type_of(host))) is None:
        raise MissingEvidence(
            "The deployment type is not known, and so neither are the packages.", "inventory.deployment_type"
        )
    return [prefix + name if name[:1] in ("", "-") else name for name in endings]


@check("registry.release", SITE3, each=each_host("master", "node"), live=True, applies=_is_for_the_install)
def release(site: Site3, host: Host) -> Iterator[Finding]:
    """The repositories offer OpenShift's packages at the release to be installed, and at no later one."""
    content.require_enabled(host, "package_version")
    names, (versions, gap) = _names(host, known.RELEASE_PACKAGES), _offer(site, host)
    series = version_numbers(content.wanted_version(site, host))
    wanted = max(series, version_numbers(host.text("openshift_pkg_version").partition("*")[0])[:3], key=len)
    offered = {name: [version_numbers(each) for each in versions.get(name, ())] for name in names}
    seen = [host.saw(f"{name}: {listing(sorted(versions.get(name, ()))) or 'not offered'}") for name in names]
    seen += host.location("openshift_release", "openshift_pkg_version")
    every = [version for found in offered.values() for version in found]
    if absent := [name for name in names if not any(each[: len(wanted)] == wanted for each in offered[name])]:
        if gap:
            raise gap
        yield fail_or_warn(
            f"No enabled repository offers {listing(absent)} {'.'.join(map(str, wanted))}, so yum cannot install it.",
            "Enable the repository of this release, or correct openshift_release and openshift_pkg_version.",
            seen,
            fatal=host.system.is_enterprise_linux or bool(versions),
        )
    elif any(each[: len(series)] > series for each in every):
        yield fail_or_warn(
            "The repositories also offer a later release. The installer's health check package_version stops at that.",
            "Disable the repositories of other releases.",
            seen,
            fatal=runs_health_checks(site, host)
            and (host.has("openshift_release") or STATIC_PODS.covers(site.release)),
        )
    elif content.deployment_type_of(host) == known.ENTERPRISE and len({tuple(each[:2]) for each in every}) > 1:
        yield fail_or_warn(
            "The repositories offer several releases. The installer's health check package_version stops at that.",
            "Disable the repositories of other releases.",
            seen,
            fatal=runs_health_checks(site, host),
        )
    elif gap:  # what was not read may offer a later release
        raise gap
    else:
        yield passed("OpenShift's packages are installed or on offer at this release, and at no later one.", seen)


@check("registry.packages", SITE3, each=each_host("master", "node"), live=True, applies=_is_for_the_install)
def packages(site: Site3, host: Host) -> Iterator[Finding]:
    """The other packages that the installer needs are installed or on offer."""
    content.require_enabled(host, "package_availability")
    needed = [
        name for role in known.OTHER_PACKAGES if role in host.roles for name in _names(host, known.OTHER_PACKAGES[role])
    ]
    versions, gap = _offer(site, host)
    if host.system.is_fedora:
        raise MissingEvidence(
            "On Fedora the packages have other names, and the installer does not check them.", status="skipped"
        )
    if absent := [name for name in needed if name not in versions]:
        if gap:
            raise gap
        yield warn(
            f"No enabled repository has a package called {listing(absent)}. Unless another provides it, the "
            "installer stops at its health check package_availability.",
            "Enable the base and extras repositories of the system.",
            [host.saw(f"not offered: {' '.join(absent)}")],
        )
    else:
        seen = [host.saw(", ".join(f"{name} {max(versions[name])}" for name in needed))]
        yield passed("The other packages that the installer needs are installed or on offer.", seen)
