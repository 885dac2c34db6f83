"""Telling files that no server reads, and files of programs that no check knows."""

from __future__ import annotations

import re
from posixpath import basename

from ..decoding import without_bom

_BY_NAME = {
    "it is a backup": r".*(?:\.(?:bak|backup|bkp|orig(?:inal)?|old|save|rpm(?:new|save|orig)|dpkg-\w+)[\d._-]*|~)",
    "it is a dated copy": r".*\.(?:cfg|conf|zone)[._-]\d{4}[\d._:-]*",
    "it is a journal of BIND": r".*\.(?:jnl|jbk)",
    "it is a key or a certificate": r".*\.(?:key|keys|private|pem|crt)",
    "it is documentation": r"(?:readme|licen[cs]e|changelog)(?:\.\w+)?|.*\.(?:md|markdown|rst|adoc|asciidoc|html?)",
    "it is a template": r".*\.(?:j2|jinja2?|tmpl|tpl|tftpl|template|erb|sample|(?:conf|cfg|zone)\.example)",
}
# A line that only this program's configuration has.
_OTHER_PROGRAMS = {
    "configuration of the agent-based installer": r"kind:[ \t\"']*(?:(?:Agent|NMState)Config|AgentClusterInstall)\b",
    "configuration of Kea": r"\{?[ \t]*\"Dhcp[46]\"[ \t]*:",
    "configuration of Unbound": r"local-(?:data|data-ptr|zone):[ \t]",
    "configuration of CoreDNS": r"[\w.:-]+ *\{\r?\n(?:[^{}\n]*\n){0,20}?[ \t]*(?:forward \.|file \S|hosts\b)",
    "network definition of libvirt": r"<network[ >]",
    "configuration of keepalived": r"(?:vrrp_instance|virtual_server)[ \t]+\S[^\n]*\{",
    "configuration of F5 BIG-IP": r"ltm (?:virtual|pool)[ \t]",
    "configuration of Envoy": r"static_resources:",
    "configuration of Traefik": r"entryPoints:|\[entryPoints[].]|\[tcp\.(?:routers|services)",
}
_IN_INSTALL_DIRECTORY = {
    "configuration of the agent-based installer": r"agent-config\.ya?ml|cluster-manifests|rendezvousip",
    "configuration of the image-based installer": r"image-based(?:-installation)?-config\.ya?ml",
    "list of nodes to add": r"nodes-config\.ya?ml",
}


def why_bystander(path: str, text: str) -> str:
    """For a file that lies in a given folder. Empty if a server may read it."""
    name = basename(path).lower()
    if reason := next((reason for reason, pattern in _BY_NAME.items() if re.fullmatch(pattern, name)), ""):
        return reason
    return "it is a script" if re.match(r"#![ \t]*/", without_bom(text)) else ""


def unsupported_kind(text: str) -> str:
    """Empty unless it is the configuration of a program that no check knows."""
    text = without_bom(text)
    return next((kind for kind, line in _OTHER_PROGRAMS.items() if re.search(rf"(?m)^[ \t]*(?:{line})", text)), "")


def unsupported_installer_file(name: str) -> str:
    """The same for an entry of the install directory, where the installer goes by names."""
    return next((kind for kind, pattern in _IN_INSTALL_DIRECTORY.items() if re.fullmatch(pattern, name.lower())), "")
