"""The inventory's settings that images and packages both depend on."""

from __future__ import annotations

from ...knowledge.content import ENTERPRISE
from ...knowledge.releases import LAST_MINOR_NUMBERED_1X
from ..finding import MissingEvidence
from ..host import Host
from ..inventory import value_of
from .site import Site3

OREG_AUTH = ("oreg_auth_user", "oreg_auth_password")
EXTRA_AUTH, EXTRA_REPOS = "openshift_additional_registry_credentials", "openshift_additional_repos"
EPEL_URL = "openshift_epel_rpm_url"
PROXIES = ("openshift_http_proxy", "openshift_https_proxy")
NO_PROXY, DISABLE_CHECK = "openshift_no_proxy", "openshift_disable_check"


def deployment_type_of(host: Host) -> str:
    return host.text("openshift_deployment_type") or host.text("deployment_type")


def is_enterprise(host: Host) -> bool:
    return deployment_type_of(host) == ENTERPRISE


def list_value(host: Host, variable: str) -> list[str]:
    """The items of a list, or of a comma-separated string."""
    given = host.value(variable, [])
    items = given if isinstance(given, list) else str(given).split(",")
    return [text for item in items if (text := str(item).strip())]


def require_enabled(host: Host, health_check: str) -> None:
    if {health_check, "*"}.intersection(list_value(host, DISABLE_CHECK)):
        raise MissingEvidence(f"{DISABLE_CHECK} turns {health_check} off.", status="skipped")


def wanted_version(site: Site3, host: Host) -> str:
    """The release as packages and tags write it."""
    master = next(iter(site.with_role("master")), host)
    if stated := master.settings.get("openshift_release"):
        return (stated.typed or str(value_of(stated))).lstrip("v")
    oldest, newest = site.release.oldest, site.release.newest
    if oldest[:2] != newest[:2]:
        raise MissingEvidence(
            "The release is not known precisely enough.", fix="State the exact release (shiftready_version)."
        )
    is_early = oldest.minor <= LAST_MINOR_NUMBERED_1X and deployment_type_of(host) == "origin"
    return f"{1 if is_early else 3}.{oldest.minor}"
