"""Reads agent-config.yaml, nodes-config.yaml, and the hosts that install-config lists for baremetal.

Sample input::

    apiVersion: v1beta1
    rendezvousIP: 192.0.2.21
    hosts:
    - hostname: cp0
      interfaces: [{name: eno1, macAddress: "52:54:00:00:00:01"}]
"""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Annotated, Optional

from ... import limits
from ...codec import Key
from ...knowledge import agent_config as facts
from ...knowledge.site4 import PARTITION
from ...knowledge.spelling import did_you_mean
from ...knowledge.systems import ARCHITECTURES_4
from ...wording import listing
from ..addresses import canonical_ip, is_address
from ..boot.dhcp import parse_mac
from ..look_alikes import RETYPE, invisible_in
from ..source import Line, Problem
from ..text import without_secrets
from ..yaml_fields import Document, Field, Setting
from ..yaml_text import compose, undecodable, unparsed
from .credentials import SSH_KEY_FIX, read_ssh_keys
from .nmstate import Link, NetworkState, Route, read_nmstate

_SECTIONS = {
    "the first column": facts.CONFIG_KEYS,
    "a host": facts.HOST_KEYS,
    "an item of interfaces": facts.NIC_KEYS,
    "rootDeviceHints": facts.HINT_KEYS,
    "networkConfig": facts.NMSTATE_KEYS["the top"].split(),
}
_NODES_SECTIONS = _SECTIONS | {"the first column": facts.NODES_CONFIG_KEYS}
_OTHER_SPELLINGS = {"ntpsources": "additionalNTPSources", "additionalntpservers": "additionalNTPSources"}
_DOMAIN = r"[a-z0-9](?:[a-z0-9-]*[a-z0-9])?(?:\.[a-z0-9](?:[a-z0-9-]*[a-z0-9])?)*\.?"
_KIND = re.compile(r"(?m)^\W*kind:[ \t\"']*(?:(?:Agent|NMState)Config|AgentClusterInstall)\b")


@dataclass
class Nic:
    name: Annotated[str, Key("interface")]  # by which NMState refers to it
    mac: Annotated[str, Key("mac")]
    location: Annotated[Line, Key("place")]


@dataclass(eq=False)
class AgentHost:
    location: Annotated[Line, Key("place")]
    hostname: Annotated[Optional[Setting], Key("hostname")] = None
    role: Annotated[Optional[Setting], Key("role")] = None
    nics: Annotated[list[Nic], Key("nics")] = field(default_factory=list)
    network: Annotated[Optional[NetworkState], Key("network")] = None  # None for DHCP on every interface
    disk: Annotated[str, Key("install_disk")] = ""

    @property
    def links(self) -> list[Link]:
        return self.network.links if self.network else []

    @property
    def routes(self) -> list[Route]:
        return self.network.routes if self.network else []

    def __str__(self) -> str:
        return str(self.hostname or f"the host with {self.nics[0].mac}" if self.hostname or self.nics else "a host")


@dataclass
class AgentConfig:
    file: Annotated[str, Key("file")]
    recovered: Annotated[bool, Key("recovered")] = False  # from the installer's output
    is_readable: Annotated[bool, Key("readable")] = True
    adds_nodes: Annotated[bool, Key("adds_nodes")] = False  # it is nodes-config.yaml
    rendezvous: Annotated[Optional[Setting], Key("rendezvous")] = None
    time_servers: Annotated[list[Setting], Key("time_servers")] = field(default_factory=list)
    boot_url: Annotated[str, Key("boot_url")] = ""
    hosts: Annotated[list[AgentHost], Key("machines")] = field(default_factory=list)
    problems: Annotated[list[Problem], Key("problems")] = field(default_factory=list)
    lines: Annotated[dict[str, int], Key("lines")] = field(default_factory=dict)  # by paths such as hosts.0.role


def is_agent_file(text: str) -> bool:
    return "kind:" in text and bool(_KIND.search(text))


def read_agent_config(text: str, file: str, *, recovered: bool = False, adds_nodes: bool = False) -> AgentConfig:
    config, document = AgentConfig(file, recovered, adds_nodes=adds_nodes), Document(file, recovered, is_typed=True)
    try:
        root = Field(document, compose(text, file))
    except ValueError as error:
        return replace(config, is_readable=False, problems=[unparsed(error)])
    if not root.entries():
        problem = Problem(file, 1, "the file is not a YAML mapping", "Start from the documented sample.")
        return replace(config, is_readable=False, problems=[problem])
    document.problems += [] if recovered else undecodable(text, file)
    hosts = root["hosts"].items()
    if reason := limits.first_exceeded("the list of hosts", (len(hosts), limits.NODES)):
        return replace(config, is_readable=False, problems=[Problem(file, 0, reason, "List only this cluster's.")])
    if adds_nodes:
        _read_addition(root)
    else:
        _read_cluster(root, config)
    if (url := root["bootArtifactsBaseURL"]).text and not re.match(r"(?i)[a-z][a-z0-9+.-]*:", url.text):
        reason, fix = f"{url.path} is not a URL with a scheme", "Start it with http:// or https://."
        url.problem(reason, fix, fatal=not adds_nodes, is_refusal=not adds_nodes)
    config.boot_url = without_secrets(url.text)
    config.hosts = [_host(each, is_strict=not adds_nodes) for each in hosts]
    config.problems, config.lines = document.problems, {} if recovered else document.lines
    config.is_readable = not any(each.partial for each in config.problems)
    return config


def _read_addition(root: Field) -> None:
    """What pkg/asset/agent/joiner refuses. It takes the other settings from the cluster."""
    _refuse_others(root, (*facts.NODES_CONFIG_KEYS, *facts.CONFIG_KEYS), is_strict=False)
    for each in filter(None, (root[key] for key in facts.CONFIG_KEYS if key not in facts.NODES_CONFIG_KEYS)):
        each.problem(f"{each.path} is a key of {facts.AGENT_CONFIG_FILE}, and is ignored", "Delete it.", fatal=False)
    _refuse_others(root["metadata"], facts.METADATA_KEYS, is_strict=False)
    if not root["hosts"].items():
        root.problem("it lists no host", "Add the new nodes under hosts.")
    known = list(dict.fromkeys((*ARCHITECTURES_4.values(), *ARCHITECTURES_4)))
    if (architecture := root["cpuArchitecture"]).text not in ("", *known):
        meant = did_you_mean(architecture.text, known)
        reason = f'cpuArchitecture is "{architecture.text}", for which the cluster has no boot image'
        architecture.problem(reason, f"Did you mean {meant}?" if meant else f"Use {listing(known, 'or')}.")
    if (key := root["sshKey"]).text:
        keys = read_ssh_keys(key.text)
        subject = "a part of sshKey" if keys.types else "sshKey"  # one good line is enough
        for reason in keys.faults or ([] if keys.types else ["it contains no key"]):
            key.problem(f"{subject} cannot be used: {reason}", SSH_KEY_FIX, fatal=not keys.types)


def _read_cluster(root: Field, config: AgentConfig) -> None:
    _refuse_others(root, facts.CONFIG_KEYS)
    _refuse_others(root["metadata"], facts.METADATA_KEYS)
    if (version := root["apiVersion"]).text not in facts.API_VERSIONS:
        problem = f'apiVersion cannot be "{version.text}"' if version else "apiVersion is missing"
        version.problem(problem, f"Write apiVersion: {facts.API_VERSIONS[0]}.", is_refusal=True)
    if (address := root["rendezvousIP"]).text and not is_address(address.text):
        reason = f'rendezvousIP is "{address.text}", which is not an IP address'
        address.problem(
            reason, "Write the address of one master, without a prefix length.", partial=True, is_refusal=True
        )
    elif address.text:
        config.rendezvous = Setting(canonical_ip(address.text), address.location())
    for each in root["additionalNTPSources"].items():
        if each.setting and (is_address(each.text) or re.fullmatch(_DOMAIN, each.text)):
            config.time_servers.append(each.setting)
        else:
            reason = f'the NTP source "{each.text}" is neither an IP address nor a domain name in lower case'
            each.problem(reason, "Give one server in each item of additionalNTPSources.", is_refusal=True)
    _require_plain(root["minimalISO"], ":bool", "true or false")


def _require_plain(given: Field, tag: str, what: str) -> None:
    if given.node and not given.node.tag.endswith(tag):
        given.problem(f"{given.path} must be {what}", f"Write it as {what}, without quotes.", is_refusal=True)


def _refuse_others(given: Field, known: Collection[str], *, is_strict: bool = True) -> None:
    """A key that is misspelt or misplaced hides what it holds, so the rest of the file proves less."""
    if is_strict:
        given.refuse_repeated_keys()
    for each in () if is_strict else given.repeated_keys():
        fix = "Keep one. If it starts a new item, put a dash before it."
        each.problem(f"{each.path} is given twice, and only the last counts", fix, fatal=False)
    sections = _SECTIONS if is_strict else _NODES_SECTIONS
    for name, each in given.other_than(known):
        meant = did_you_mean(name, known) or _OTHER_SPELLINGS.get(name.lower())
        home = next((section for section, keys in sections.items() if name in keys), "")
        if character := invisible_in(name):
            fix = f"It contains {character}. {RETYPE}"
        elif meant:
            fix = f"Did you mean {meant}?"
        else:
            fix = f"Check its indentation: it belongs in {home}." if home else "Delete it, or check its spelling."
        effect = "the installer stops at it" if is_strict else "it is ignored"
        hides = (meant or name) in ("hosts", "rendezvousIP", "networkConfig", "role", *_SECTIONS["networkConfig"])
        reason = f"{each.path} is not a known key there, and {effect}"
        each.problem(reason, fix, fatal=is_strict, partial=hides, is_refusal=is_strict)


def _host(given: Field, *, is_strict: bool) -> AgentHost:
    _refuse_others(given, facts.HOST_KEYS, is_strict=is_strict)
    _refuse_others(given["rootDeviceHints"], facts.HINT_KEYS, is_strict=is_strict)
    host = _host_without_nics(given, given["hostname"])
    for each in given["interfaces"].items():
        _refuse_others(each, facts.NIC_KEYS, is_strict=is_strict)
    host.nics = read_nics(given["interfaces"], given)
    return host


def _host_without_nics(given: Field, name: Field) -> AgentHost:
    host = AgentHost(name.location() if name.text else given.location("a host"), name.setting)
    if (role := given["role"]).text and role.text not in facts.HOST_ROLES:
        fix = f"Use {listing(facts.HOST_ROLES, 'or')}."
        role.problem(f'{role.path} cannot be "{role.text}"', fix, partial=True, is_refusal=True)
    else:
        host.role = role.setting
    host.disk = _disk(given["rootDeviceHints"])
    host.network = read_nmstate(given["networkConfig"]) if given["networkConfig"] else None
    return host


def _disk(hints: Field) -> str:
    for each in filter(None, (hints[key] for key in facts.REFUSED_HINTS)):
        reason = f"{each.path} is not supported in an agent-based install"
        each.problem(reason, "Use wwn or serialNumber.", is_refusal=True)
    _require_plain(hints["minSizeGigabytes"], ":int", "a whole number")
    _require_plain(hints["rotational"], ":bool", "true or false")
    if (name := hints["deviceName"]).text and not re.fullmatch(r"/dev/(?:disk/by-path/)?[^/]*", name.text):
        reason = f"{name.path} is {name.text}, but must be directly in /dev/ or /dev/disk/by-path/"
        name.problem(reason, "Use its path under /dev/disk/by-path/, or the hint wwn or serialNumber.", is_refusal=True)
    elif re.fullmatch(PARTITION, name.text):
        name.problem(f"{name.path} is {name.text}, a partition, which no disk matches", "Name the whole disk.")
    return name.text


def read_nics(given: Field, host: Field) -> list[Nic]:
    if not given.items():
        host.problem(f"{host.path} has no interfaces", "List at least one, with its name and macAddress.")
    nics = (
        _nic(each["name"].text, each["macAddress"], is_mapped=bool(host["networkConfig"])) for each in given.items()
    )
    return list(filter(None, nics))


def _nic(name: str, given: Field, *, is_mapped: bool = False) -> Nic | None:
    """The installer also accepts dashes and dots, but a host compares the text with what `ip` prints."""
    digits = re.sub(r"[:.-]", "", given.text)
    is_valid = re.fullmatch(r"\w\w([:-])\w\w(?:\1\w\w){4}|\w{4}\.\w{4}\.\w{4}", given.text)
    if not is_valid or not (mac := parse_mac(":".join(re.findall("..", digits)))):
        reason = f'{given.path} is "{given.text}", which is not a MAC address' if given else f"{given.path} is missing"
        given.problem(reason, "Write six pairs of hexadecimal digits, with colons between them.")
        return None
    if int(mac[:2], 16) & 1:
        given.problem(f"{given.path} is {given.text}, a multicast address", "Use the interface's own MAC address.")
    elif ":" not in given.text:
        effect = "the installer refuses" if is_mapped else "never matches the machine"
        given.problem(f"{given.path} has no colons, which {effect}", f"Write it as {mac}.")
    return Nic(name, mac, given.location())


def read_baremetal_hosts(text: str, file: str, *, recovered: bool = False) -> tuple[list[AgentHost], list[Problem]]:
    """The agent-based installer uses those of install-config if agent-config.yaml has none."""
    document = Document(file, recovered)
    try:
        listed = Field(Document(file), compose(text, file))["platform"]["baremetal"]["hosts"]
    except ValueError:  # install_config.file reports it
        return [], []
    hosts = []
    for each in Field(document, listed.node, listed.path, listed.line).items()[: limits.NODES.maximum]:
        hosts.append(host := _host_without_nics(each, each["name"]))
        host.nics = [Nic(link.name, link.mac.value, link.mac.location) for link in host.links if link.mac]
        host.nics = host.nics or list(filter(None, [_nic("boot", each["bootMACAddress"])]))
    return hosts, document.problems
