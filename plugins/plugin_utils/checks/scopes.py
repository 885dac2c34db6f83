"""What a check runs on: a site before the install, an installed cluster, or logs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Union

from ..knowledge.releases import ANY_3X, Span
from ..knowledge.releases4 import ANY_4X, Minors
from ..model.finding import Finding
from .agent_image import is_needless
from .installed import for_running_cluster, is_outdated
from .installer_authority import reconciled

Releases = Union[Span, Minors, None]  # None for all


def _span(releases: Releases) -> Span:
    return releases if isinstance(releases, Span) else ANY_3X


@dataclass(frozen=True, eq=False)
class Scope:
    generation: int  # 0 for logs
    folders: tuple[str, ...]  # under checks/, with all of its checks
    is_postflight: bool = False
    module: str = ""  # runs the checks whose topic is not in `modules`
    modules: Mapping[str, str] = field(default_factory=dict)  # by topic

    def module_for(self, topic: str, *, live: bool) -> str:
        return self.modules.get(topic, self.module)

    def describe(self, releases: Releases) -> str:
        """For the catalogue."""
        if self.generation == 3:
            return str(_span(releases))
        return str(releases) if isinstance(releases, Minors) and releases != ANY_4X else "4.x"

    def concerns(self, site: Any, releases: Releases) -> bool:
        return True

    def omits(self, site: Any, check_id: str) -> bool:
        return False

    def worded(self, site: Any, check_id: str, finding: Finding) -> Finding:
        """The finding as it applies at the site's stage."""
        return finding

    def weigh(self, site: Any, releases: Releases, finding: Finding) -> Iterable[Finding]:
        """The finding as it applies to the site's release."""
        return [finding]

    def reconcile(self, site: Any, findings: list[Finding]) -> list[Finding]:
        """For what depends on the findings of several checks."""
        return findings


class _Site3(Scope):
    def module_for(self, topic: str, *, live: bool) -> str:
        return self.modules[topic] if live else self.module

    def concerns(self, site: Any, releases: Releases) -> bool:
        return _span(releases).overlaps(site.release)

    def weigh(self, site: Any, releases: Releases, finding: Finding) -> Iterable[Finding]:
        """If it depends on the version and that is not known exactly, a failure becomes a warning."""
        installers = finding.installers or _span(releases)
        if not finding.is_fault or installers.covers(site.release):
            return [finding]
        if not (hit := installers.within(site.release)):
            return []
        message = (
            f"{finding.message} This applies to openshift-ansible {Span(*hit)}. To be sure, state the version "
            "that `rpm -q openshift-ansible` shows (shiftready_version)."
        )
        return [replace(finding, status="warn", message=message)]


class _Site4(Scope):
    def concerns(self, site: Any, releases: Releases) -> bool:
        return not isinstance(releases, Minors) or bool(releases.overlap(site.release.minors))

    def omits(self, site: Any, check_id: str) -> bool:
        return (bool(site.is_installed) and is_outdated(site, check_id)) or is_needless(site, check_id)

    def worded(self, site: Any, check_id: str, finding: Finding) -> Finding:
        return for_running_cluster(check_id, finding) if site.is_installed else finding

    def reconcile(self, site: Any, findings: list[Finding]) -> list[Finding]:
        return reconciled(site, findings)


class _Cluster3(Scope):
    def concerns(self, site: Any, releases: Releases) -> bool:
        return _span(releases).covers_newest(site.site.release)


SITE3 = _Site3(
    3,
    ("machines", "openshift3"),
    module="check_inventory",
    modules={
        "installer": "check_inventory",
        "hostname": "check_hostname",
        "resolver": "check_resolv_conf",
        **dict.fromkeys(("dns", "address"), "check_dns"),
        "ports": "check_ports",
        **dict.fromkeys(("firewall", "lb"), "check_firewall"),
        "system": "check_system",
        "registry": "check_registry",
    },
)
SITE4 = _Site4(
    4,
    ("machines", "openshift4"),
    modules={
        **dict.fromkeys(("install_config", "proxy", "address", "installer"), "check_install_config"),
        "agent": "check_agent_config",
        **dict.fromkeys(("ignition", "boot", "time", "certs"), "check_ignition"),
        **dict.fromkeys(("lb", "firewall", "ports"), "check_load_balancer"),
        **dict.fromkeys(("dns", "resolver", "hostname"), "check_dns"),
        "system": "check_system",
    },
)
CLUSTER3 = _Cluster3(3, ("postflight",), is_postflight=True, module="check_cluster")
CLUSTER4 = Scope(4, ("postflight",), is_postflight=True, module="check_cluster")
LOGS = Scope(0, ("diagnosis",), module="diagnose")
MUST_GATHER = Scope(0, ("must_gather",), module="diagnose")  # besides CLUSTER4, which runs on it too


def scope_of(generation: int, *, is_postflight: bool = False) -> Scope:
    return ({3: CLUSTER3, 4: CLUSTER4} if is_postflight else {3: SITE3, 4: SITE4})[generation]
