"""Host names and DNS names written in the inventory."""

from __future__ import annotations

from collections.abc import Iterator

from ....knowledge import overrides
from ....knowledge.releases import since
from ....model.finding import Finding, fault, risk
from ....model.host import Host
from ....model.openshift3 import records
from ....model.openshift3.naming import invalid_characters
from ....model.openshift3.site import Site
from ....wording import listing
from ...api import check
from ...hosts import each_host
from ...scopes import SITE3
from ..subjects import CONFIGURED

_OVERRIDE = "openshift_kubelet_name_override"
_HOST_NAMES = ("openshift_hostname", "openshift_public_hostname", _OVERRIDE)
_CLUSTER_NAMES = (records.CLUSTER_NAME, records.PUBLIC_NAME, records.APPS_DOMAIN)


@check("inventory.name_override", SITE3, each=each_host("node"), releases=overrides.REFUSES_KUBELET_NAME_OVERRIDE)
def refused_override(site: Site, host: Host) -> Iterator[Finding]:
    """No new node has openshift_kubelet_name_override, except on Azure."""
    if host.has(_OVERRIDE) and host.text("openshift_cloudprovider_kind") != "azure":
        yield fault(
            f'{_OVERRIDE} is set. It is meant for upgrades, and prerequisites.yml stops with "Cannot be '
            'defined for new hosts".',
            "Delete it, and name the host itself: hostnamectl set-hostname NAME",
            host.place(_OVERRIDE),
        )


@check("inventory.invalid_name", SITE3, each=each_host(*CONFIGURED))
def invalid_name(site: Site, host: Host) -> Iterator[Finding]:
    """Names in the inventory are valid DNS names, and host names have at most 63 characters."""
    for variable in filter(host.has, _HOST_NAMES + (_CLUSTER_NAMES if "master" in host.roles else ())):
        name = host.text(variable)
        if variable in _HOST_NAMES and len(name) > overrides.MAX_NAME_LENGTH:
            yield fault(
                f'{variable} is {len(name)} characters long. The installer stops with "{variable} must be '
                '63 characters or less".',
                "Choose a shorter name.",
                host.place(variable),
                installers=since("3.7"),
            )
        elif wrong := invalid_characters(name.rstrip(".")):
            yield fault(
                f"{variable} holds {wrong}, so it is no valid DNS name for a node, a certificate or a route.",
                "Write a bare name of letters, digits, dashes and dots: no scheme, port or wildcard.",
                host.place(variable),
                fatal=variable not in ("openshift_public_hostname", records.PUBLIC_NAME),
            )


@check("inventory.duplicate_name", SITE3, releases=overrides.READS_OPENSHIFT_HOSTNAME, applies=lambda site: site.hosts)
def duplicate_name(site: Site) -> Iterator[Finding]:
    """No two nodes are given the same openshift_hostname."""
    by_name: dict[str, list[Host]] = {}
    for node in site.with_role("node"):
        if node.has("openshift_hostname"):
            by_name.setdefault(node.text("openshift_hostname").lower(), []).append(node)
    for name, nodes in by_name.items():
        if len(nodes) > 1:
            yield fault(
                f"Several nodes have openshift_hostname={name}, so they register as one node.",
                "Set openshift_hostname for each host, not for a group; or delete it.",
                [line for node in nodes for line in node.place("openshift_hostname")],
                hosts=[node.name for node in nodes],
            )


@check("inventory.same_machine", SITE3, applies=lambda site: site.hosts)
def same_machine(site: Site) -> Iterator[Finding]:
    """No two nodes have the same ansible_host."""
    by_login: dict[tuple[str, str], list[Host]] = {}
    for node in site.with_role("node"):
        by_login.setdefault(node.login, []).append(node)
    for (name, _), nodes in by_login.items():
        if len(nodes) > 1:
            yield fault(
                f"Ansible logs in at {name} for each of {listing(node.name for node in nodes)}. One machine gets "
                "installed several times at once, and the others not at all.",
                "Give each node its own ansible_host.",
                [line for node in nodes for line in node.place("ansible_host", "ansible_ssh_host")],
                hosts=[node.name for node in nodes],
            )


@check("inventory.embedded_address", SITE3, applies=lambda site: site.hosts)
def embedded_address(site: Site) -> Iterator[Finding]:
    """A nip.io name for the cluster holds the address of one of its hosts."""
    master = site.first_master
    names = {variable: records.configured_name(site, variable) for variable in _CLUSTER_NAMES}
    echoes = {variable: echo for variable, name in names.items() if (echo := records.echo_name(name))}
    addresses = [
        host.listed_addresses + [echo.address for echo in [records.echo_name(host.login_name)] if echo]
        for host in site.hosts
    ]
    # A host known only by name, or a balancer outside the inventory, could have any address.
    if not all(addresses) or (len(site.with_role("master")) > 1 and not site.with_role("lb")):
        return
    known = [address for of_host in addresses for address in of_host]
    for variable, echo in echoes.items():
        if echo.address not in known:
            yield risk(
                f"{variable} resolves to {echo.address}, which the inventory gives for no host.",
                f"Unless that address is forwarded to the cluster, use one of {listing(known, 'or')}.",
                master.place(variable),
            )
