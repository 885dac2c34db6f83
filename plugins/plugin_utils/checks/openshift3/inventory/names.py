"""Host names and DNS names written in the inventory."""

from __future__ import annotations

from collections.abc import Iterator

from ....knowledge import overrides
from ....knowledge.releases import since
from ....model.finding import Finding, MissingEvidence, fail, fail_or_warn, passed, warn
from ....model.host import Host
from ....model.openshift3 import records
from ....model.openshift3.naming import invalid_characters
from ....model.openshift3.site import Site3
from ....wording import listing
from ...api import check
from ...hosts import each_host, gaps
from ...scopes import SITE3
from ..dns.lookups import hosts_at
from ..repeats import if_repeated, joining
from ..sanity import refusal
from ..subjects import CONFIGURED

_OVERRIDE = "openshift_kubelet_name_override"
_HOSTS = each_host(*CONFIGURED)
_HOST_NAMES = ("openshift_hostname", "openshift_public_hostname", _OVERRIDE)
_CLUSTER_NAMES = (records.CLUSTER_NAME, records.PUBLIC_NAME, records.APPS_DOMAIN)


@check("inventory.name_override", SITE3, each=each_host("node"), releases=overrides.REFUSES_KUBELET_NAME_OVERRIDE)
def refused_override(site: Site3, host: Host) -> Iterator[Finding]:
    """No new node has openshift_kubelet_name_override, except on Azure."""
    if not host.has(_OVERRIDE):
        yield passed(f"No node outside Azure has {_OVERRIDE}.", site.inventory.variables_read)
    elif host.text("openshift_cloudprovider_kind") == "azure":
        yield passed(
            f"No node outside Azure has {_OVERRIDE}.", host.location(_OVERRIDE, "openshift_cloudprovider_kind")
        )
    else:
        yield fail(
            f'{_OVERRIDE} is set. It is meant for upgrades, and prerequisites.yml stops with "Cannot be '
            'defined for new hosts".',
            "Delete it, and name the host itself: hostnamectl set-hostname NAME",
            host.location(_OVERRIDE),
        )


@check("inventory.invalid_name", SITE3, each=_HOSTS, over=joining(_HOSTS))
def invalid_name(site: Site3, host: Host) -> Iterator[Finding]:
    """Names in the inventory are valid DNS names, and host names have at most 63 characters."""
    for variable in filter(host.has, _HOST_NAMES + (_CLUSTER_NAMES if "master" in host.roles else ())):
        name = host.text(variable)
        if variable in _HOST_NAMES and len(name) > overrides.MAX_NAME_LENGTH:
            yield refusal(
                site,
                f"{variable} is too long.",
                f'The installer stops with "{variable} must be 63 characters or less".',
                "the name fits neither a certificate's subject nor a node's label.",
                "Choose a shorter name.",
                [*host.location(variable), host.saw(f"{len(name)} characters")],
                installers=since("3.7"),
            )
        elif wrong := invalid_characters(name.rstrip(".")):
            finding = fail_or_warn(
                f"{variable} holds {wrong}, so it is no valid DNS name for a node, a certificate or a route.",
                "Write a bare name of letters, digits, dashes and dots: no scheme, port or wildcard.",
                host.location(variable),
                fatal=variable not in ("openshift_public_hostname", records.PUBLIC_NAME),
            )
            yield if_repeated(finding, "Several values are no valid DNS names for a node, a certificate or a route.")
        elif name:
            yield passed("The names that variables give are valid DNS names.", host.location(variable))


@check(
    "inventory.duplicate_name",
    SITE3,
    releases=overrides.READS_OPENSHIFT_HOSTNAME,
    over=joining(),
    applies=lambda site: site.hosts,
)
def duplicate_name(site: Site3) -> Iterator[Finding]:
    """No two nodes are given the same openshift_hostname."""
    by_name: dict[str, list[Host]] = {}
    for node in site.with_role("node"):
        if node.has("openshift_hostname"):
            by_name.setdefault(node.text("openshift_hostname").lower(), []).append(node)
    for name, nodes in by_name.items():
        if len(nodes) > 1:
            finding = fail(
                f"Several nodes have openshift_hostname={name}, so they register as one node.",
                "Set openshift_hostname for each host, not for a group; or delete it.",
                [line for node in nodes for line in node.location("openshift_hostname")],
                hosts=[node.name for node in nodes],
            )
            yield if_repeated(finding, "Nodes share values of openshift_hostname, and those register as one node.")
        elif len(by_name) > 1:
            yield passed("No two nodes have the same openshift_hostname.", nodes[0].location("openshift_hostname"))


@check("inventory.same_machine", SITE3, over=joining(), applies=lambda site: len(site.with_role("node")) > 1)
def same_machine(site: Site3) -> Iterator[Finding]:
    """No two nodes have the same ansible_host."""
    by_login: dict[tuple[str, str], list[Host]] = {}
    unseen = gaps(site.with_role("node"), Host.require_login)
    yield from unseen.values()
    for node in site.with_role("node"):
        if node not in unseen:
            by_login.setdefault(node.login, []).append(node)
    effect = "One machine gets installed several times at once, and the others not at all."
    for (name, _), nodes in by_login.items():
        if len(nodes) > 1:
            finding = fail(
                f"Ansible logs in at {name} for each of {listing(node.name for node in nodes)}. {effect}",
                "Give each node its own ansible_host.",
                [line for node in nodes for line in node.location("ansible_host", "ansible_ssh_host")],
                hosts=[node.name for node in nodes],
            )
            yield if_repeated(finding, f"Ansible logs in at the same place for several nodes. {effect}")
        else:
            yield passed("Each node has a login name, address or port of its own.", [nodes[0].require_login()])


@check("inventory.embedded_address", SITE3, over=joining(), applies=lambda site: site.hosts)
def embedded_address(site: Site3) -> Iterator[Finding]:
    """A nip.io name for the cluster holds the address of one of its hosts."""
    master = site.first_master
    names = {variable: records.configured_name(site, variable) for variable in _CLUSTER_NAMES}
    echoes = {variable: echo for variable, name in names.items() if (echo := records.echo_name(name))}
    if not echoes:
        return
    addresses = [
        host.listed_addresses + [echo.address for echo in [records.echo_name(host.login_name)] if echo]
        for host in site.hosts
    ]
    known = [address for of_host in addresses for address in of_host]
    has_outside_lb = len(site.with_role("master")) > 1 and not site.with_role("lb")
    for variable, echo in echoes.items():
        if echo.address in known or hosts_at(site, [echo.address]):
            yield passed(f"The address in {variable} is that of a cluster host.", master.location(variable))
        elif has_outside_lb:
            continue
        elif not all(addresses):
            yield MissingEvidence(
                "Whether the address in a name is a cluster host's cannot be told: some are known only by name.",
                evidence=master.location(variable),
                fix="Give each host its ansible_host, and its openshift_public_ip if it is behind NAT.",
            ).finding
        else:
            finding = warn(
                f"{variable} resolves to {echo.address}, which the inventory gives for no host.",
                f"Unless that address is forwarded to the cluster, use one of {listing(known, 'or')}.",
                master.location(variable),
            )
            yield if_repeated(
                finding, f"Several names resolve to {echo.address}, which the inventory gives for no host."
            )
