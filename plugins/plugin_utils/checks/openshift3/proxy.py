"""The inventory's proxy settings."""

from __future__ import annotations

from collections.abc import Iterator

from ...knowledge.content import PUBLIC_REGISTRIES
from ...knowledge.releases import STATIC_PODS
from ...model.host import Host
from ...model.openshift3.records import APPS_DOMAIN, CLUSTER_NAME, PUBLIC_NAME, configured_name
from ...model.openshift3.settings import NO_PROXY, PROXIES, list_value
from ...model.openshift3.site import Site3
from ...readers.addresses import is_address
from ...readers.host.proxies import exclusions, is_excluded
from ...readers.installer.images import parse_image
from ...wording import listing
from ..api import SITE3, Finding, check, fail_or_warn, passed, warn

_GENERATES = "openshift_generate_no_proxy_hosts"


def _has_proxy(site: Site3) -> bool:
    return any(setting.name in PROXIES and not setting.is_blank for setting in site.inventory.settings)


def _name(host: Host) -> str:
    return host.facts.hostname.lower() if host.reached else host.name.lower()


@check("proxy.no_proxy", SITE3, applies=_has_proxy, also_in=("check_registry",))
def no_proxy(site: Site3) -> Iterator[Finding]:
    """Connections to the cluster's own hosts and names, and to a mirror registry, bypass the proxy."""
    master = site.first_master
    entries, location = exclusions(",".join(list_value(master, NO_PROXY))), master.location(NO_PROXY, _GENERATES)
    location = location or master.location(*PROXIES)
    if starred := [entry for entry in entries if entry.startswith("*.")]:
        message = f"OpenShift 3 does not support {listing(starred)} in {NO_PROXY}, so that traffic uses the proxy."
        yield warn(message, "Remove the asterisk: .example.com", location)

    def proxied(names: list[str]) -> list[str]:
        return [name for name in names if name and not is_excluded(entries, name, site.generation)]

    others = [host for host in site.with_role("master", "etcd", "node") if host is not master]
    if not master.flag(_GENERATES, True) and (names := proxied(list(map(_name, others)))):
        yield fail_or_warn(
            f"{_GENERATES} is false and {NO_PROXY} does not cover {listing(names)}. The masters connect to etcd and "
            "the kubelets through the proxy, and the control plane does not come up unless it can reach them.",
            f"Delete {_GENERATES}, or add the hosts' domain to {NO_PROXY}.",
            location,
            fatal=all(host.reached or ("." in host.name and not is_address(host.name)) for host in others),
        )
    # The installer adds the cluster hostname on the masters, and from 3.10 on the nodes use the proxy only for images.
    internal, apps = configured_name(site, CLUSTER_NAME), configured_name(site, APPS_DOMAIN)
    covered = {_name(host) for host in site.with_role("master", "node", "etcd")}
    if STATIC_PODS.covers_newest(site.release):
        covered.add(internal)
    own = [name for name in (configured_name(site, PUBLIC_NAME), internal) if name not in covered]
    if names := proxied([*own, f"*.{apps}" if apps else ""]):
        yield warn(
            f"{NO_PROXY} does not cover {listing(names)}. Unless the proxy can reach them, logins and the cluster's "
            "connections to its own API and routes fail.",
            f"Add their domain to {NO_PROXY}.",
            location,
        )
    image = parse_image(master.text("oreg_url").partition("$")[0] + "x") if master.has("oreg_url") else None
    mirror = image.registry if image and image.registry not in PUBLIC_REGISTRIES else ""
    if names := proxied([mirror.partition(":")[0]]):
        message = f"{NO_PROXY} does not cover the mirror {names[0]}, so every image is pulled through the proxy."
        yield warn(message, f"Add it to {NO_PROXY}, unless that is intended.", location)
    if master.flag(_GENERATES, True):
        yield passed("The installer excludes the cluster's own hosts from the proxy.", location)
    elif others:
        yield passed(f"The list in {NO_PROXY} covers the cluster's other hosts.", location)
    if names := list(filter(None, [*own, apps, mirror])):
        yield passed(f"The list in {NO_PROXY} covers {listing(names)}.", location)
