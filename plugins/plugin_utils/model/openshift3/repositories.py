"""Where each host will get its packages."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from ...knowledge import content
from ...readers.host.yum import Section, with_variables
from ...readers.source import Line
from ..host import Host, as_flag
from .settings import EPEL_URL, EXTRA_REPOS, deployment_type_of, wanted_version
from .site import Site3


@dataclass(frozen=True)
class Repository:
    id: str
    urls: tuple[str, ...]
    mirrorlist: str = ""
    options: Mapping[str, str] = field(default_factory=dict, compare=False)  # with those of [main]
    location: Line = field(default=Line(""), compare=False)
    added_by_installer: bool = False

    @property
    def key(self) -> str:
        return f"repository {self.id}"

    def flag(self, option: str, default: bool) -> bool:
        return as_flag(self.options.get(option, default))


def installs_packages(host: Host) -> bool:
    return not (host.system.is_atomic or host.flag("containerized"))


def _from_section(host: Host, section: Section, main: Mapping[str, str]) -> Repository:
    options = {key: with_variables(value, host.system.yum_variables) for key, value in section.options.items()}
    return Repository(
        section.name,
        tuple(re.findall(r"[^\s,]+", options.get("baseurl", ""))),
        options.get("mirrorlist") or options.get("metalink", ""),
        {**main, "enabled": "1", **options},
        host.saw(f"[{section.name}]", section.file, section.line),
    )


def _added(site: Site3, host: Host, main: Mapping[str, str]) -> Iterator[Repository]:
    for each in (each for each in host.value(EXTRA_REPOS, []) if isinstance(each, dict)):
        options = {"enabled": "no", **{key: str(value) for key, value in each.items()}}
        urls = (with_variables(options.get("baseurl", ""), host.system.yum_variables),)
        name = options.get("name") or options.get("id", "")
        yield Repository(name, urls, "", {**main, **options}, host.location(EXTRA_REPOS)[0])
    is_added = host.system.is_enterprise_linux and content.ADDS_ORIGIN_REPOSITORY.covers(site.release)
    if is_added and deployment_type_of(host) == "origin" and host.flag("openshift_enable_origin_repo", True):
        suffix = "".join(wanted_version(site, host).split(".")[:2])
        url, location = content.ORIGIN_REPOSITORY.format(suffix), Line("the installer adds this repository")
        yield Repository(f"centos-openshift-origin{suffix}", (url,), "", {**main, "enabled": "1"}, location, True)


def epel_url(site: Site3, host: Host) -> str:
    """Empty unless the installer may download epel-release, which it does for Origin even without its repository."""
    is_due = host.system.is_enterprise_linux and content.INSTALLS_EPEL.overlaps(site.release)
    url = host.text(EPEL_URL, content.EPEL_PACKAGE) if is_due and deployment_type_of(host) == "origin" else ""
    return url if url.startswith(("http://", "https://")) else ""


def yum_settings(host: Host) -> dict[str, str]:
    sections = (each for each in host.system.yum_sections if each.name == "main")
    return {key: value for each in sections for key, value in each.options.items()}


def repositories_of(site: Site3, host: Host) -> list[Repository]:
    """Those that are enabled once the installer has added its own."""
    sections, main = host.system.yum_sections, yum_settings(host)
    found = [*(_from_section(host, each, main) for each in sections if each.name != "main"), *_added(site, host, main)]
    return [each for each in {each.id: each for each in found}.values() if each.flag("enabled", True)]
