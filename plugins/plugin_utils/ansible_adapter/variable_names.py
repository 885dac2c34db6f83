"""The names of the roles' variables, and the one that a wrong name was meant to be."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

from ansible.module_utils.common.yaml import yaml_load

from ..knowledge.spelling import did_you_mean

PREFIX = "shiftready_"
RESULTS = ("diagnosis", "postflight", "preflight", "result")  # what the roles register, or hand to later jobs
_PARTS = {
    "preflight": ("preflight",),
    "postflight": ("postflight",),
    "diagnose": ("preflight", "diagnose"),
    "install": ("preflight", "postflight", "diagnose", "install"),
}
_OTHER_NAMES = {
    "address": "lb_address",
    "api_address": "lb_address",
    "lb_ip": "lb_address",
    "lb_file": "lb_config",
    "haproxy": "lb_config",
    "nginx": "lb_config",
    "domain": "cluster_domain",
    "base_domain": "cluster_domain",
    "command": "installer_command",
    "install_command": "installer_command",
    "installer_dir": "install_dir",
    "install_config": "install_dir",
    "dns_servers": "nameservers",
    "dns_config": "dns_files",
    "zone_files": "dns_files",
    "pxe_files": "boot_files",
    "boot_config": "boot_files",
    "booted": "nodes_booted",
    "release": "version",
}
_SAME_WORDS = {
    **dict.fromkeys(("conf", "cfg", "configs", "configuration"), "config"),
    **dict.fromkeys(("directory", "folder"), "dir"),
    **dict.fromkeys(("balancer", "loadbalancer", "haproxy", "nginx"), "lb"),
    **dict.fromkeys(("addr", "addresses"), "address"),
    "file": "files",
    "cmd": "command",
    "env": "environment",
    "load": "",
}
_ADDED_WORDS = ("files", "path", "paths", "dir", "list", "checks", "host", "seconds", "name")


@cache
def defaults(role: str = "install") -> dict[str, Any]:
    """Of every variable that the role reads, without the prefix. The install role reads them all."""
    found: dict[str, Any] = {}
    for part in _PARTS[role]:
        found |= yaml_load((Path(__file__).parents[3] / "roles" / part / "defaults/main.yml").read_text("utf-8"))
    return {name.removeprefix(PREFIX): value for name, value in found.items()}


def inputs() -> set[str]:
    return {*defaults(), "instance_name"}


def own_part(name: str) -> str | None:
    """What follows our prefix, however that is spelt. None for another's variable, or a private one."""
    words = re.split(r"[-_. ]+", re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower())
    if not words[0]:
        return None
    for count in (1, 2):
        start = "".join(words[:count])
        if start.startswith(PREFIX[:-1]) and len(start) > len(PREFIX):
            return "_".join([start.removeprefix(PREFIX[:-1]), *words[count:]])
        if did_you_mean(f"{start}_", [PREFIX.upper()]):
            return "_".join(words[count:])
    return None


def meant(name: str, in_use: Collection[str] = ()) -> str | None:
    """For a name that is not ours. With another last word than one in `in_use`, it is taken for the user's own."""
    if not (typed := own_part(name)):
        return None
    squashed = {known.replace("_", ""): known for known in sorted(inputs())}
    plain = typed.replace("_", "")
    if slip := squashed.get(plain) or squashed.get(did_you_mean(plain, squashed) or ""):
        return PREFIX + slip
    known = {**_OTHER_NAMES, **{each: each for each in inputs()}}
    words = [word for word in (_SAME_WORDS.get(word, word) for word in typed.split("_")) if word]
    found = [known.get("_".join(form)) for form in ([typed], words, words[::-1])]
    if len(words) > 1 and words[-1] in _ADDED_WORDS:
        akin = (known.get("_".join([*words[:-1], *ending])) for ending in ([], ["dir"], ["files"]))
        found += [each for each in akin if each not in in_use]
    return next((PREFIX + each for each in found if each), None)
