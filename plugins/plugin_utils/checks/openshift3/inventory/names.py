"""Host names and DNS names written in the inventory."""

from __future__ import annotations

from collections.abc import Iterator

from ....knowledge import overrides
from ....knowledge.releases import since
from ....knowledge.variables import CLOUD_PROVIDER
from ....model.derived import grouped
from ....model.host import Host
from ....model.openshift3 import records
from ....model.openshift3.naming import invalid_characters
from ....model.openshift3.site import Site3
from ....wording import listing
from ...api import SITE3, Finding, check, fail, fail_or_warn, passed, unknown, warn
from ...hosts import each_host, gaps
from ..dns.lookups import hosts_at
from ..repeats import if_repeated, joining
from ..sanity_checks import configured_hosts, sanity_failure

_OVERRIDE = "openshift_kubelet_name_override"
_HOST_NAMES = ("openshift_hostname", "openshift_public_hostname", _OVERRIDE)
_CLUSTER_NAMES = (records.CLUSTER_NAME, records.PUBLIC_NAME, records.APPS_DOMAIN)


@check("inventory.name_override", SITE3, each=each_host("node"), releases=overrides.REFUSES_KUBELET_NAME_OVERRIDE)
def refused_override(site: Site3, host: Host) -> Iterator[Finding]:
    """No new node has openshift_kubelet_name_override, except on Azure."""
    claim = f"No node outside Azure has {_OVERRIDE}."
    if not host.has(_OVERRIDE):
        yield passed(claim, site.inventory.variables_read)
    elif host.text(CLOUD_PROVIDER) == "azure":
        yield passed(claim, host.location(_OVERRIDE, CLOUD_PROVIDER))
    else:
        yield fail(
            f'{_OVERRIDE} is set. It is meant for upgrades, and prerequisites.yml stops with "Cannot be defined for '
            'new hosts".',
            "Delete it, and set the host name instead: hostnamectl set-hostname NAME",
            host.location(_OVERRIDE),
        )


@check("inventory.invalid_name", SITE3, each=configured_hosts, over=joining(configured_hosts))
def invalid_name(site: Site3, host: Host) -> Iterator[Finding]:
    """Names in the inventory are valid DNS names, and host names have at most 63 characters."""
    for variable in filter(host.has, _HOST_NAMES + (_CLUSTER_NAMES if "master" in host.roles else ())):
        name = host.text(variable)
        if variable in _HOST_NAMES and len(name) > overrides.MAX_NAME_LENGTH:
            yield sanity_failure(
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
                f"{variable} contains {wrong}, so it is not a valid DNS name for a node, a certificate or a route.",
                "Write a bare name of letters, digits, dashes and dots: no scheme, port or wildcard.",
                host.location(variable),
                fatal=variable not in ("openshift_public_hostname", records.PUBLIC_NAME),
            )
            yield if_repeated(finding, "Several values are not valid DNS names for a node, a certificate or a route.")
        elif name:
            yield passed("The names in variables are valid DNS names.", host.location(variable))


@check(
    "inventory.duplicate_name",
    SITE3,
    releases=overrides.READS_OPENSHIFT_HOSTNAME,
    over=joining(),
    applies=lambda site: site.hosts,
)
def duplicate_name(site: Site3) -> Iterator[Finding]:
    """No two nodes have the same openshift_hostname."""
    variable = "openshift_hostname"
    by_name = grouped((node.text(variable).lower(), node) for node in site.with_role("node") if node.has(variable))
    for name, nodes in by_name.items():
        seen = [line for node in nodes for line in node.location(variable)]
        if len(nodes) > 1:
            message = f"Several nodes have {variable}={name}, so they register as one node."
            fix = f"Set {variable} for each host, not for a group; or delete it."
            finding = fail(message, fix, seen, hosts=[node.name for node in nodes])
            yield if_repeated(finding, f"Nodes share values of {variable}, and those register as one node.")
        elif len(by_name) > 1:
            yield passed(f"No two nodes have the same {variable}.", seen)


@check("inventory.same_machine", SITE3, over=joining(), applies=lambda site: len(site.with_role("node")) > 1)
def same_machine(site: Site3) -> Iterator[Finding]:
    """No two nodes have the same ansible_host."""
    unseen = gaps(site.with_role("node"), Host.require_login)
    yield from unseen.values()
    effect = "One machine gets installed several times in parallel, and the others not at all."
    for (name, _), nodes in grouped((n.login, n) for n in site.with_role("node") if n not in unseen).items():
        if len(names := [node.name for node in nodes]) > 1:
            seen = [line for node in nodes for line in node.location("ansible_host", "ansible_ssh_host")]
            message = f"Ansible connects to {name} for each of {listing(names)}. {effect}"
            finding = fail(message, "Give each node its own ansible_host.", seen, hosts=names)
            yield if_repeated(finding, f"Ansible connects to the same address for several nodes. {effect}")
        else:
            yield passed("Each node has its own SSH address or port.", [nodes[0].require_login()])


@check("inventory.embedded_address", SITE3, over=joining(), applies=lambda site: site.hosts)
def embedded_address(site: Site3) -> Iterator[Finding]:
    """A nip.io name for the cluster contains the address of one of its hosts."""
    master = site.first_master
    names = {variable: records.configured_name(site, variable) for variable in _CLUSTER_NAMES}
    nip_names = {variable: nip for variable, name in names.items() if (nip := records.nip_name(name))}
    if not nip_names:
        return
    addresses = [
        host.listed_addresses + [nip.address for nip in [records.nip_name(host.login_name)] if nip]
        for host in site.hosts
    ]
    known = [address for of_host in addresses for address in of_host]
    has_external_lb = len(site.with_role("master")) > 1 and not site.with_role("lb")
    for variable, nip in nip_names.items():
        if nip.address in known or hosts_at(site, [nip.address]):
            yield passed(f"The address in {variable} is that of a cluster host.", master.location(variable))
        elif has_external_lb:
            continue
        elif not all(addresses):
            message = "The address in a name could not be compared with the hosts, as some are known only by name."
            fix = "Give each host its ansible_host, and its openshift_public_ip if it is behind NAT."
            yield unknown(message, fix, master.location(variable))
        else:
            target = f"{nip.address}, which is not the address of any host in the inventory"
            fix = f"Unless that address is forwarded to the cluster, use one of {listing(known, 'or')}."
            finding = warn(f"{variable} resolves to {target}.", fix, master.location(variable))
            yield if_repeated(finding, f"Several names resolve to {target}.")
