"""The requests that test each host's registry, repositories, proxy and container storage."""

from __future__ import annotations

import re
from collections.abc import Hashable, Mapping
from contextlib import suppress

from ...knowledge.content import ALL_PACKAGES
from ...knowledge.systems import DOCKER_ROOT
from ...model.connectivity import EPEL, INSTALLED_PACKAGES, VOLUME_GROUPS, XFS_INFO
from ...model.finding import MissingEvidence
from ...model.host import Host
from ...model.openshift3 import settings
from ...model.openshift3.images import pull_settings, sources_of
from ...model.openshift3.repositories import Repository, epel_url, installs_packages, repositories_of, yum_settings
from ...model.openshift3.site import Site3
from ...model.pulls import REGISTRY_CHECKS
from ..facts import Request, Requests
from ..pull_tests import CONTENT_WINDOW, proxy_requests, registry_request

_REPOSITORY_CHECKS = ("registry.repository", "registry.release", "registry.packages", "registry.epel")
_NAMES = "|".join(map(re.escape, ALL_PACKAGES))
_PACKAGE = rf'<name>({_NAMES})</name>\s*<arch>(?!src)\w+</arch>\s*<version [^>]*?\bver="([^"]+)"'


def pull_source_requests(site: Site3) -> dict[Host, Requests]:
    """Of the hosts with the same settings only the first logs in or reads an index. The others only connect."""
    seen: set[Hashable] = set()
    plan: dict[Host, Requests] = {}
    for host in site.reached:
        requests = plan[host] = {}
        pulls = site.requirements.sources or host.roles & {"master", "node"}
        for part in (_registries, _repositories, _proxies) if pulls else ():
            with suppress(MissingEvidence):  # the check meets the same gap, and says so
                requests |= part(site, host, seen)
        requests |= storage_requests(site, host)
    return plan


def _is_first(seen: set[Hashable], settings: Hashable) -> bool:
    is_first = settings not in seen
    seen.add(settings)
    return is_first


def _registries(site: Site3, host: Host, seen: set[Hashable]) -> Requests:
    return {
        source.key: registry_request(source, logs_in=_is_first(seen, pull_settings(host, source)), trusts_docker=True)
        for source in sources_of(site, host)
        if site.run_options.wants(*REGISTRY_CHECKS)
    }


def _proxies(site: Site3, host: Host, _taken: set[Hashable]) -> Requests:
    is_wanted = site.run_options.wants("proxy.unreachable", host=host.name)
    return proxy_requests(host.known_texts(*settings.PROXIES)) if is_wanted else {}


def _repositories(site: Site3, host: Host, seen: set[Hashable]) -> Requests:
    if site.requirements.sources or not site.run_options.wants(*_REPOSITORY_CHECKS):
        return {}
    with suppress(MissingEvidence):
        settings.require_enabled(host, "package_availability")
        return _repository_requests(site, host, seen)
    settings.require_enabled(host, "package_version")
    return _repository_requests(site, host, seen)


def _repository_requests(site: Site3, host: Host, seen: set[Hashable]) -> Requests:
    if not installs_packages(host):
        return {}
    requests = {
        each.key: _repository_request(host, each) | ({"match": _PACKAGE} if _is_first(seen, each) else {})
        for each in repositories_of(site, host)
    }
    if url := epel_url(site, host):
        access = {"proxy": _yum_proxy(yum_settings(host)), "trust": {"system": True}}
        requests[EPEL] = {"op": "fetch", "url": url, "window": CONTENT_WINDOW, **access}
    if not (host.system.is_enterprise_linux or host.system.is_fedora):
        return requests  # elsewhere rpm would create a database
    query = ["rpm", "-q", "--qf", r"%{NAME} %{VERSION}\n", *ALL_PACKAGES]
    requests[INSTALLED_PACKAGES] = {"op": "run", "argv": query, "match": r"^\S+ \S+$", "window": CONTENT_WINDOW}
    return requests


def _with_credentials(url: str, options: Mapping[str, str], prefix: str) -> str:
    user, password = (options.get(prefix + part, "").replace(">", ":quoted>") for part in ("username", "password"))
    return url.replace("://", f"://{user}:{password}@", 1) if user and "@" not in url else url


def _yum_proxy(options: Mapping[str, str]) -> str | bool:
    proxy = options.get("proxy", "")
    return proxy != "_none_" and (_with_credentials(proxy, options, "proxy_") or True)


def _repository_request(host: Host, repository: Repository) -> Request:
    options = repository.options
    request: Request = {
        "op": "repository",
        "urls": [_with_credentials(url, options, "") for url in repository.urls],
        "mirrorlist": repository.mirrorlist,
        "proxy": _yum_proxy(options),
        "variables": host.system.yum_variables,
        "window": CONTENT_WINDOW,
    }
    if repository.flag("sslverify", True):
        request["trust"] = {"files": [options["sslcacert"]] if options.get("sslcacert") else [], "system": True}
    if certificate := options.get("sslclientcert"):
        request["identity"] = {"files": [certificate, options.get("sslclientkey") or certificate]}
    return request


def storage_requests(site: Site3, host: Host) -> Requests:
    argv: dict[str, list[str]] = {}
    with suppress(MissingEvidence):
        if "node" in host.roles and site.run_options.wants("system.container_storage", host=host.name):
            if host.system.docker.get("Storage Driver") == "devicemapper":
                argv[VOLUME_GROUPS] = ["vgs", "--readonly", "--noheadings", "--units", "b", "-o", "vg_name,vg_free"]
            elif not host.system.docker and (mount := host.system.mount_of(DOCKER_ROOT)).type == "xfs":
                argv[XFS_INFO] = ["xfs_info", mount.path]
    return {key: {"op": "run", "argv": words, "window": CONTENT_WINDOW} for key, words in argv.items()}
