"""How a new worker gets its configuration: the boot image reads worker.ign, which names the machine config server."""

from __future__ import annotations

import re
from typing import NamedTuple

from ...evidence.network import ServedConfig
from ...knowledge.adding_nodes import OLD_SPEC, OLDEST_SERVED_3, newest_spec
from ...knowledge.releases4 import INSTALLER_IMAGES, LIVE_IMAGES, NEWEST, Minors
from ...knowledge.site4 import API, API_INT
from ...readers.boot.menu import BootEntry
from ...readers.installer.ignition import Ignition
from ...readers.source import Line
from ..names import url_host
from .boot import kernel_args
from .site import Site4

# As in rhcos-4.16.3, in the build rhcos-416.94.2024, or in the download site's folder rhcos/4.16/.
_IMAGE_RELEASE = r"(?:rhcos|scos)(?:[-/]v?4\.([1-9]\d?)(?!\d)|-4([1-9]\d?)\.[89]\d?\.)"


class BootImage(NamedTuple):
    minors: Minors  # the releases that it may be from
    location: Line

    @property
    def is_named(self) -> bool:
        return self.minors != LIVE_IMAGES


class ConfigFetch(NamedTuple):
    """A request that a new worker sends to the machine config server."""

    ignition: Ignition
    url: str
    address: str
    spec: str  # that it asks for

    @property
    def key(self) -> str:
        return f"config {self.address} {self.spec} {self.url} {self.ignition.file}"


def image_of(site: Site4, entry: BootEntry) -> BootImage | None:
    """The image that is written to the disk runs Ignition. None if the entry does not show it."""
    written = entry.value(kernel_args.IMAGE_URL)
    names = [written] if written else [entry.value(kernel_args.ROOTFS_URL), *entry.initrds, entry.kernel]
    for name in (name for name in names if "$" not in kernel_args.file_name(name)):
        if found := re.findall(_IMAGE_RELEASE, name):
            minor = min(int("".join(found[-1])), NEWEST)
            return BootImage(Minors(minor, minor), entry.location._replace(text=name))
    if entry.value(kernel_args.ROOTFS_URL) and not written:
        return BootImage(LIVE_IMAGES, entry.location)
    if written and "installer" in kernel_args.file_name(entry.kernel) and not site.release.is_okd:
        return BootImage(INSTALLER_IMAGES, entry.location._replace(text=entry.kernel))
    return None


def image_releases(site: Site4, entry: BootEntry) -> Minors:
    """An upgrade of the cluster leaves the boot images as they were."""
    image = image_of(site, entry) if site.is_installed else None
    return image.minors if image else site.release.minors


def worker_ignitions(site: Site4) -> list[Ignition]:
    """What the machines get: the web server's files, and local ones that are embedded or not known to be served."""
    embedded = {kernel_args.file_name(entry.ignition_file) for entry in site.possible_entries}
    replaced = {kernel_args.file_name(each.file) for each in site.served_ignitions} - embedded
    local = (each for each in site.directory.ignitions if kernel_args.file_name(each.file) not in replaced)
    return [*site.served_ignitions, *(each for each in local if each.version)]


def images_for(site: Site4, ignition: Ignition) -> list[BootImage]:
    """Of the entries that name the file. If none does, another file may point at it, so all count."""
    entries = list(filter(kernel_args.installs, site.boot_entries))
    name = kernel_args.file_name(ignition.file)
    own = [each for each in entries if kernel_args.ignition_url(each) == ignition.file]
    own = own or [each for each in entries if kernel_args.file_name(kernel_args.ignition_source(each)) == name]
    known = {kernel_args.file_name(each.file) for each in worker_ignitions(site)}
    own = own or [each for each in entries if kernel_args.file_name(kernel_args.ignition_source(each)) not in known]
    return list(filter(None, (image_of(site, each) for each in own)))


def server_urls(ignition: Ignition) -> list[str]:
    return list(filter(url_host, ignition.server_urls))


def server_addresses(site: Site4, url: str) -> list[str]:
    host = url_host(url)
    is_balanced = site.known_domain and host in map(site.endpoint, (API, API_INT))
    return (site.options.lb_addresses if is_balanced else []) or site.dns.addresses_of(host)


def _asked_specs(site: Site4, ignition: Ignition) -> list[str]:
    """Any image that reads the file asks for the file's own spec or a newer one."""
    own = OLD_SPEC if ignition.version < "3" else max(f"{ignition.version[:3]}.0", OLDEST_SERVED_3)
    asked = (newest_spec(image.minors) if image.is_named else own for image in images_for(site, ignition))
    return list(dict.fromkeys(asked)) or [own]


def config_fetches(site: Site4) -> list[ConfigFetch]:
    return [
        ConfigFetch(ignition, url, address, spec)
        for ignition in worker_ignitions(site)
        for url in server_urls(ignition)
        if ignition.root_ca or url.startswith("http:")
        for address in server_addresses(site, url)
        for spec in _asked_specs(site, ignition)
    ]


def answered_fetches(site: Site4) -> list[tuple[ConfigFetch, ServedConfig]]:
    """One that was not made has an empty answer."""
    fetches = config_fetches(site) if site.options.add_nodes else []
    return [(each, site.network.machine_configs.get(each.key, ServedConfig(""))) for each in fetches]
