"""The table of options. As a variable, each has the prefix `shiftready_`.

Modules read the table at run time. scripts/options.py writes the role defaults, the argument specs and the tables in
docs/variables.md from it.
"""
# ruff: noqa: RUF009

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from copy import copy
from dataclasses import dataclass, field, fields
from typing import Any, Optional

from .option_values import as_command, as_output, as_version

PREFIX = "shiftready_"
FIRST_RELEASE = "0.1.0"
JOBS = ("preflight", "diagnose", "postflight", "install")
_PREFLIGHT = ("preflight", "diagnose", "install")  # the jobs that check a site before its install
_SITE = (
    *("check_agent_config", "check_cluster", "check_dns", "check_ignition", "check_install_config"),
    "check_load_balancer",
)
_CHECKS = (
    *_SITE,
    *("check_firewall", "check_hostname", "check_inventory", "check_ports", "check_registry", "check_resolv_conf"),
    *("check_system", "check_time"),
)
_ANSIBLE_TYPES = {
    "str": {"type": "str"},
    "bool": {"type": "bool"},
    "Optional[int]": {"type": "int"},
    "list[str]": {"type": "list", "elements": "str"},
    "list[Any]": {"type": "list", "elements": "raw"},
    "dict[str, Any]": {"type": "dict"},
}


@dataclass(frozen=True)
class Option:
    default: Any
    description: str  # in Markdown, with links relative to docs/
    jobs: tuple[str, ...] = JOBS  # those that read it at their start
    modules: tuple[str, ...] = ()
    name_in_modules: str = ""  # where it differs
    generation: int = 0  # 3 or 4 if it applies to only that version of OpenShift
    selects_4: bool = False  # setting it selects the checks for OpenShift 4
    choices: tuple[str, ...] = ()
    parse: Callable[[Any], Any] | None = None  # converts the given value to the field's type
    may_differ: bool = False  # between the hosts of one cluster
    per_host: bool = False  # each host may have a list of its own, and all of them count
    weakens_checks: bool = False  # so the value of a single node does not apply to the run
    wrong_names: tuple[str, ...] = ()  # that users may guess; they get "did you mean"
    version_added: str = FIRST_RELEASE
    version_added_to_modules: str = ""  # where it differs


def _option(default: Any, description: str, **details: Any) -> Any:
    return field(default_factory=lambda: copy(default), metadata={"option": Option(default, description, **details)})


def _site4(default: Any, description: str, **details: Any) -> Any:
    return _option(default, description, **{"generation": 4, "selects_4": True, "modules": _SITE, **details})


@dataclass(frozen=True)
class Options:
    version: str = _option(
        "",
        'The release or the installer version, in quotes: `"3.11"`, `"3.10.50"`, `"4.16"`. By default it is read from '
        "the installer command, the inventory, the install directory or the cluster.",
        modules=_CHECKS,
        parse=as_version,
        wrong_names=("release",),
    )
    offline: bool = _option(
        False, "Check files only: no SSH, no DNS, no socket.", modules=_SITE, may_differ=True, weakens_checks=True
    )
    skip: list[str] = _option(
        [],
        "Topics, [check ids](checks.md) or globs to skip. They are reported as `skipped`.",
        modules=(*_CHECKS, "diagnose"),
        per_host=True,
    )
    waivers: list[Any] = _option(
        [],
        "[Accepted problems](policy.md#waivers), as mappings of `id`, `reason` and optionally `hosts` and `until`. The "
        "check still runs, and what it finds there is `skipped` and shown with the reason.",
        modules=_CHECKS,
        per_host=True,
        version_added="0.3.0",
    )
    findings: list[Any] = _option(
        [],
        "[Your own findings](policy.md#site-rules), as mappings of `id`, `status`, `message`, `fix` and `hosts`, or "
        "registered results of the `check_` modules. They join the report and the gate.",
        jobs=("preflight", "postflight", "install"),
        per_host=True,
        version_added="0.3.0",
    )
    fail_on: str = _option(
        "fail",
        "The mildest status that fails the run. Unless it is `never`, a run in which no check passed fails too. The "
        "diagnose role ignores it.",
        modules=(*_CHECKS, "diagnose"),
        choices=("fail", "warn", "unknown", "never"),
        may_differ=True,
        weakens_checks=True,
    )
    report_dir: str = _option("shiftready-report", "The folder for the [report files](report.md).", may_differ=True)
    evidence: str = _option(
        "",
        "A saved `evidence.json` on the controller to [check again](report.md#replay). No host is contacted.",
        modules=(*_CHECKS, "diagnose"),
        weakens_checks=True,
        version_added="0.2.0",
        version_added_to_modules=FIRST_RELEASE,
    )
    anonymize: bool = _option(
        False,
        "Also write [anonymous evidence](report.md#anonymous-evidence), with other host names, domains and addresses.",
        may_differ=True,
        version_added="0.2.0",
    )
    etcd_disk_test: bool = _option(
        False,
        "Time `fdatasync` on the [etcd disk](hosts.md#the-etcd-disk). The test writes about 2 MB to an unnamed file "
        "for up to 4 seconds. It does not run in check mode.",
        jobs=_PREFLIGHT,
        modules=("check_system",),
        may_differ=True,
        version_added="0.2.0",
    )
    etcd_dir: str = _option(
        "/var/lib/etcd",
        "The directory for the etcd disk test. If it does not exist yet, its nearest existing parent is used.",
        jobs=_PREFLIGHT,
        modules=("check_system",),
        may_differ=True,
        version_added="0.2.0",
    )
    logs: list[str] = _option(
        [],
        "Logs, pasted output, gather bundles, must-gathers, or folders of them, on the controller.",
        jobs=("diagnose",),
        modules=("diagnose",),
        may_differ=True,
    )
    output: Optional[str] = _option(
        None,
        "Text or a registered result to diagnose. In a `rescue` block the role defaults to the failed task's.",
        jobs=("diagnose",),
        modules=("diagnose",),
        parse=as_output,
    )
    kubeconfig: list[str] = _option(
        [],
        "The kubeconfig, on the controller or for 4.x on the vantage host. Several, as a list or joined by colons, are "
        "merged as `oc` merges them. By default `auth/kubeconfig` in the install directory, or a 3.x master's own.",
        jobs=("postflight",),
        modules=("check_cluster",),
        version_added="0.2.0",
    )
    wait: Optional[int] = _option(
        None,
        "Seconds to wait for the cluster to become stable. By default 0, and 300 in the install role.",
        jobs=("postflight", "install"),
        modules=("check_cluster",),
        may_differ=True,
        version_added="0.2.0",
    )
    installer_command: list[str] = _option(
        [],
        "The installer command, as a list or one line. The install role runs it without a shell, so it must not "
        "prompt. Preflight only runs `ansible-playbook --version` from it, or has its `openshift-install` "
        "[validate a copy](installer.md) of the configuration.",
        jobs=_PREFLIGHT,
        modules=("check_agent_config", "check_install_config", "check_inventory"),
        parse=as_command,
        wrong_names=("command", "install_command"),
    )
    installer_environment: dict[str, Any] = _option(
        {},
        "Environment variables for the installer, which inherits none that start with `ANSIBLE_` or `PYTHON`.",
        jobs=("install",),
        version_added="0.2.0",
    )
    watch_interval: Optional[int] = _option(
        None,
        "Seconds between the [diagnoses while the installer runs](install.md#while-the-installer-runs), 30 by default. "
        "0 turns them off.",
        jobs=("install",),
        may_differ=True,
        version_added="0.3.0",
    )

    inventory: str = _option(
        "",
        "An INI or YAML inventory to check offline, instead of the play's. Use it if Ansible cannot load the file.",
        jobs=_PREFLIGHT,
        modules=("check_inventory",),
        generation=3,
        weakens_checks=True,
    )
    instance_name: str = _option(
        "",
        "A host variable: the name of that host at the cloud provider. By default it is read from cloud-init's files.",
        jobs=(),
        modules=("check_hostname",),
        generation=3,
    )

    install_dir: str = _site4(
        "",
        "The directory of `openshift-install`. A role also takes a [folder that holds it](discovery.md) with the "
        "site's other files.",
        modules=(*_SITE, "check_registry", "diagnose"),
        wrong_names=("installer_dir", "install_config"),
    )
    discover: bool = _site4(
        True,
        "[Look for the site's files](discovery.md) that no variable names: in the given folder, and in the usual "
        "places of HAProxy, nginx, BIND, dnsmasq, dhcpd, TFTP and web servers.",
        modules=(),
        selects_4=False,
        wrong_names=("discovery",),
        version_added="0.3.0",
    )
    cluster_domain: str = _site4(
        "",
        "The cluster name and base domain, such as `ocp.example.com`. By default it is read from the files.",
        wrong_names=("domain", "base_domain"),
    )
    nodes: list[Any] = _site4(
        [],
        "Up to 2000 mappings of `name`, `role` (`bootstrap`, `master`, `arbiter` or `worker`), `address` (a list for "
        "dual stack) and optionally [sizes](hosts.md#sizes-in-the-node-list). By default the inventory groups "
        "`bootstrap`, `masters` or `control_plane`, `arbiters` and `workers`, or else the nodes in the files.",
    )
    nodes_booted: bool = _site4(
        False,
        "The nodes run a [temporary system](openshift-4.md#booted-nodes) with SSH, so preflight checks them and runs "
        "the connectivity test.",
        jobs=_PREFLIGHT,
        modules=(),
        wrong_names=("booted",),
        version_added="0.2.0",
    )
    add_nodes: bool = _site4(
        False,
        "The cluster is installed, and the job is to [add workers](add-nodes.md). Only what a new worker needs is "
        "checked.",
        jobs=_PREFLIGHT,
        modules=tuple(module for module in _SITE if module != "check_cluster"),
        weakens_checks=True,
        wrong_names=("add_node", "add_workers", "scale_up"),
        version_added="0.3.0",
    )
    release_image: str = _site4(
        "",
        "The release image, as `openshift-install version` prints it. By default from the install directory.",
        jobs=_PREFLIGHT,
        modules=("check_registry",),
        selects_4=False,
        version_added="0.2.0",
    )
    lb_config: list[str] = _site4(
        [], "Files or folders with the HAProxy or nginx configuration.", wrong_names=("lb_file", "haproxy", "nginx")
    )
    lb_address: list[str] = _site4(
        [],
        "The addresses of the load balancer, in place of those in DNS.",
        jobs=_PREFLIGHT,
        modules=("check_load_balancer",),
        name_in_modules="address",
        wrong_names=("address", "api_address", "lb_ip"),
        version_added="0.2.0",
        version_added_to_modules=FIRST_RELEASE,
    )
    dns_files: list[str] = _site4(
        [],
        "Files or folders with BIND zones, `named.conf` or the dnsmasq configuration.",
        wrong_names=("dns_config", "zone_files"),
    )
    boot_files: list[str] = _site4(
        [],
        "Files or folders with PXELINUX, iPXE or GRUB entries, virt-install or coreos-installer commands, "
        "and the DHCP configuration.",
        wrong_names=("pxe_files", "boot_config"),
    )
    mirror_files: list[str] = _site4(
        [],
        "The output of oc-mirror (files, or its `cluster-resources` or workspace folder), or a file with the text that "
        "`oc adm release mirror` printed.",
        jobs=_PREFLIGHT,
        modules=("check_install_config", "check_registry"),
        wrong_names=("idms", "icsp", "mirror_dir", "oc_mirror"),
        version_added="0.3.0",
    )
    nameservers: list[str] = _site4(
        [],
        "The addresses of the DNS servers that the nodes will use. By default those in the boot files, or else those "
        "of the host that reads the files.",
        selects_4=False,
        wrong_names=("dns_servers",),
    )
    ignition_url: str = _site4(
        "",
        "The URL of the folder with the `.ign` files. By default the URLs in the boot files are fetched.",
        jobs=_PREFLIGHT,
        modules=("check_ignition",),
    )
    vantage: str = _site4(
        "",
        "The inventory host that has the files, and from which the network is checked. By default the controller.",
        modules=(),
        selects_4=False,
    )

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Options:
        """From values that Ansible has validated, under the names of the table or of a module. None means not given."""
        given = {name: values.get(name, values.get(option.name_in_modules)) for name, option in OPTIONS.items()}
        parsed = {name: (OPTIONS[name].parse or copy)(value) for name, value in given.items() if value is not None}
        return cls(**parsed)


OPTIONS: dict[str, Option] = {each.name: each.metadata["option"] for each in fields(Options)}


def options_of_role(role: str) -> list[str]:
    """The install role goes on to run the other jobs, so it takes their options too."""
    return [name for name, option in OPTIONS.items() if role in option.jobs or (option.jobs and role == "install")]


def argument_spec(name: str) -> dict[str, Any]:
    option = OPTIONS[name]
    spec: dict[str, Any] = {"type": "raw"} if option.parse else dict(_ANSIBLE_TYPES[Options.__annotations__[name]])
    spec |= {"choices": list(option.choices)} if option.choices else {}
    return spec if option.default in (None, "") else {**spec, "default": option.default}


def ansible_description(name: str) -> str:
    return re.sub(r"`(.+?)`", r"C(\1)", re.sub(r"\[(.+?)\]\(.+?\)", r"\1", OPTIONS[name].description))


def options_of_module(module: str) -> dict[str, str]:
    """The name in the table for each name in the module."""
    return {option.name_in_modules or name: name for name, option in OPTIONS.items() if module in option.modules}
