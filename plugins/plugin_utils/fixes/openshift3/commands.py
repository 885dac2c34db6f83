"""Commands for the hosts of a 3.x cluster."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from shlex import quote

from ...model.derived import once_per_site
from ...model.finding import MissingEvidence
from ...model.host import Host
from ...model.names import is_dns_name
from ...model.openshift3 import naming
from ...model.openshift3.addresses import likely_address
from ...model.openshift3.ports import required_ports
from ...model.openshift3.site import Site3
from ...readers.addresses import is_address, is_loopback
from ..firewall import opening
from ..plan import Faults
from ..scripts import Step

# A host is renamed once, for the first of these that names it.
_RENAMING = ("pod_name", "localhost", "duplicate", "characters", "length", "capitals", "not_persistent")
_RENAME = "hostnamectl set-hostname {0} || {{ hostname {0} && echo {0} >/etc/hostname; }}"  # D-Bus may be down
_DROP_NAME = (
    "$1 ~ /^(127\\.|::1$)/ { kept = $1; hit = 0; for (i = 2; i <= NF; i++) if (tolower($i) == name) hit = 1; else kept "
    '= kept " " $i; if (hit) { if (kept != $1) print kept; next } } { print }'
)


def host_steps(site: Site3, faults: Faults) -> Iterator[Step]:
    renamed: set[str] = set()
    for check in (f"hostname.{name}" for name in _RENAMING):
        for host in map(site.host, faults.hosts(check)):
            with suppress(MissingEvidence):
                if host.name not in renamed and _is_node_name(name := _correct_name(site, host, check)):
                    renamed.add(host.name)
                    yield Step(host, check, "Set the host's name.", [_RENAME.format(quote(name))])
    for check, steps in _STEPS.items():
        for host in map(site.host, faults.hosts(check)):
            with suppress(MissingEvidence):
                yield from steps(site, host, check)


def _is_node_name(name: str) -> bool:
    return is_dns_name(name) and naming.is_usable(name) and not is_address(name)


def _correct_name(site: Site3, host: Host, check: str) -> str:
    """Empty if the admin must choose it."""
    if check == "hostname.capitals":
        return host.facts.hostname.lower()
    if check == "hostname.pod_name":
        if naming.naming_provider(host):
            return naming.instance_name(host) or ""
        expected = naming.expected_name(host, site.release)
        return expected if expected != host.facts.hostname.lower() else ""
    name = host.name.lower()  # the inventory's name is right if DNS agrees
    is_own = "." in name and _is_node_name(name) and set(host.connectivity.resolve(name)) & set(host.facts.addresses)
    return name if is_own else ""


def _machine_id(_site: Site3, host: Host, check: str) -> Iterator[Step]:
    commands = [
        "rm -f /etc/machine-id",
        "[ -L /var/lib/dbus/machine-id ] || rm -f /var/lib/dbus/machine-id",  # or the old id is copied back
        "systemd-machine-id-setup",
        "echo 'Reboot this host to use its new machine ID.'",
    ]
    yield Step(host, check, "Generate a new machine ID.", commands)


def _network_manager(_site: Site3, host: Host, check: str) -> Iterator[Step]:
    unit = host.facts.network_manager
    if unit["ActiveState"] != "active":
        install = ["yum install -y NetworkManager"] * (unit.get("LoadState") == "not-found")
        unmask = ["systemctl unmask NetworkManager"] * (unit.get("LoadState") == "masked")
        yield Step(host, check, "Start NetworkManager.", [*install, *unmask, "systemctl enable --now NetworkManager"])


def _search_domain(site: Site3, client: Host, check: str) -> Iterator[Step]:
    domains: dict[str, None] = {}
    for host in (*site.with_role("master", "etcd"), client):
        with suppress(MissingEvidence):
            short = host.facts.hostname.lower()
            if not client.connectivity.resolve(short) and (full := naming.resolvable_fqdn(client, host, short)):
                domains[full.partition(".")[2]] = None
    device = client.facts.device_of(naming.default_address(client))
    for domain in filter(is_dns_name, domains):
        commands = [
            f"connection=$(nmcli -g GENERAL.CONNECTION device show {quote(device)})",
            f'nmcli connection modify "$connection" +ipv4.dns-search {quote(domain)}',
            f"nmcli device reapply {quote(device)}",
        ]
        yield Step(client, check, f"Add {domain} to the search list.", commands)


def _loopback_name(site: Site3, host: Host, check: str) -> Iterator[Step]:
    own = [host.facts.hostname.lower()]
    with suppress(MissingEvidence):
        own.append(naming.installer_name(host, site.release))
    on_loopback = {name for entry in host.facts.hosts_file if is_loopback(entry.address) for name in entry.names}
    for name in dict.fromkeys(name for name in own if name in on_loopback and _is_node_name(name)):
        commands = [
            "saved=$(mktemp /etc/hosts.XXXXXX)",
            'cp -p /etc/hosts "$saved"',
            f'awk -v name={quote(name)} {quote(_DROP_NAME)} "$saved" >/etc/hosts',
        ]
        yield Step(host, check, f"Remove {name} from the loopback lines of /etc/hosts, with a backup.", commands)


@once_per_site
def _addresses_by_role(site: Site3) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for host in site.reached:
        with suppress(MissingEvidence):
            for role in required_ports(site)[host].roles:
                found.setdefault(role, []).append(likely_address(site, host))
    return found


def _firewall(site: Site3, host: Host, check: str) -> Iterator[Step]:
    ports = {
        port: [address for role in service.clients for address in _addresses_by_role(site).get(role, [])[:4]]
        for service, port in required_ports(site)[host].known
        if service.clients or service.balanced
    }
    yield from opening(host, check, ports, [likely_address(site, host)])


def _time_daemon(_site: Site3, host: Host, check: str) -> Iterator[Step]:
    """Which servers to use is the admin's choice."""
    daemon = host.system.time_daemon
    if daemon is None and host.system.ntp_servers:
        start = "if command -v chronyd >/dev/null; then daemon=chronyd; else daemon=ntpd; fi"
        yield Step(host, check, "Start the time daemon.", [start, 'systemctl enable --now "$daemon"'])
    elif daemon and daemon.in_sync and daemon.name == "chronyd":
        yield Step(host, check, "Step the clock.", ["chronyc makestep"])


def _selinux(_site: Site3, host: Host, check: str) -> Iterator[Step]:
    """From disabled, or with another policy, it takes a relabelling and a reboot."""
    if host.system.selinux_mode == "permissive" and host.system.selinux_settings.get("SELINUXTYPE") == "targeted":
        lasting = "sed -i.before-shiftready 's/^[[:space:]]*SELINUX=.*/SELINUX=enforcing/' /etc/selinux/config"
        yield Step(host, check, "Make SELinux enforcing.", ["setenforce 1", lasting])


_STEPS: dict[str, Callable[[Site3, Host, str], Iterator[Step]]] = {
    "resolver.loopback_name": _loopback_name,
    "resolver.network_manager": _network_manager,
    "resolver.search_missing": _search_domain,
    "firewall.host_rules": _firewall,
    "time.sync": _time_daemon,
    "system.selinux": _selinux,
    "hostname.machine_id": _machine_id,
}
