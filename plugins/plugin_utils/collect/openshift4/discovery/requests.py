"""The requests that search folders, and a vantage host that reads each file once."""

from __future__ import annotations

import re
from copy import deepcopy
from glob import escape
from posixpath import basename

from .... import limits
from ....evidence.host import ProbeResult, ProbeResults
from ....readers.file_kinds import OLD_FOLDER, OTHER_FOLDER
from ....readers.own_output import RECORD_FILE
from ...facts import Requests
from ...vantage import Vantage

# A quick filter on the host. The controller decides what each file is.
_START = (
    r"(?mi)^[^\w\n]*(?:(?:frontend|backend|listen|bind|upstream|zone|view|subnet6?|vrrp_instance|ltm|documentroot)\s"
    r"|(?:options|stream|server|http|host[ \t]+\S+|\S+:53)\s*\{|(?:ttl|origin)\s|local-(?:data|zone):|dhcp4|network>"
    r"|(?:address|host-record|addn-hosts|conf-\w+|dhcp-[\w-]+)[ \t]*=|static_resources:|entrypoints)"
    r"|[ \t](?:A|AAAA|PTR|SOA)[ \t]|coreos[.-](?:inst|live)|ignition\.config|virt-install\s"
)
_USUAL_NAMES = r"haproxy\.cfg|(?:named|dnsmasq|dhcpd|nginx|httpd)\.conf|.+\.zone"
MIRROR_NAMES = r"i[dt]ms-oc-mirror\.yaml|imageContentSourcePolicy\.yaml"
_LISTED_NAMES = (
    r"install-config\.yaml|cluster-config\.yaml|\.openshift_install(?:\.log|_state\.json)|.+\.ign|kubeconfig"
    r"|nodes-config\.yaml"
)
_SKIPPED_NAMES = (
    r".*\.(?:iso|img|raw|qcow2|ova|gz|xz|zip|tar|tgz|rpm|efi|c32|png|jpe?g|svg|pdf|docx|drawio|html?|css|js|go|pyc?"
    r"|json|tf|tfstate|log|key|pem|crt|pub|jnl)|id_[a-z0-9]+|kubeadmin-password|pull[-_]?secret.*|\..*"
)
_REPORT_NAMES = r"(?:report|evidence|junit)(?:\.shiftready)?\.(?:json|md|html|xml)"
_TOOL_FOLDERS = r"\..*|node_modules|__pycache__|site-packages|venv|lost\+found|log-bundle-.*|must-gather.*"


def search_request(root: str, *, with_texts: bool = True) -> ProbeResult:
    request = {
        "op": "search",
        "root": root,
        "depth": limits.SEARCH_DEPTH.maximum,
        "entries": limits.SEARCH_ENTRIES.maximum,
        "bytes": limits.SEARCH_TEXT.maximum,
        "skipped_folders": "|".join((_TOOL_FOLDERS, OLD_FOLDER, OTHER_FOLDER)),
        "own_mark": RECORD_FILE,
        "report_names": _REPORT_NAMES,
        "listed_names": f"{_LISTED_NAMES}|{MIRROR_NAMES}",
        "skipped_names": _SKIPPED_NAMES,
        "usual_names": _USUAL_NAMES,
    }
    return {**request, "start": _START} if with_texts else request


def why_skipped(folder: str) -> str:
    """For a folder that the search has not entered. Empty for those of tools, which nobody would miss."""
    name = basename(folder).lower()
    if re.fullmatch(_TOOL_FOLDERS, name):
        return ""
    if re.fullmatch(f"{OLD_FOLDER}|{OTHER_FOLDER}", name):
        return "by its name, the folder holds backups, templates or examples"
    return limits.SEARCH_DEPTH.exceeded_by("its depth")


def why_incomplete(result: ProbeResult) -> str:
    """Empty if the search came to its end."""
    if exceeded := result.get("exceeded"):
        return (limits.SEARCH_ENTRIES if exceeded == "entries" else limits.SEARCH_TEXT).exceeded_by("the folder")
    return "" if "files" in result else result.get("error", "the search did not end in time")


class CachedFiles:
    """A file is read to see whose it is, and again for the checks."""

    def __init__(self, vantage: Vantage) -> None:
        self.name, self.path, self.shown = vantage.name, vantage.path, vantage.shown
        self._vantage = vantage
        self._results: ProbeResults = {}  # by pattern

    def run(self, requests: Requests, seconds: float) -> ProbeResults:
        patterns = {key: each["pattern"] for key, each in requests.items() if each.keys() == {"op", "pattern"}}
        new = {key: each for key, each in requests.items() if patterns.get(key) not in self._results}
        results = self._vantage.run(new, seconds) if new else {}
        for key, result in results.items():
            if key in patterns:
                self._results[patterns[key]] = result
            elif requests[key]["op"] == "search":
                files = (each for each in result.get("files", {}).items() if "modified" not in each[1])
                self._results |= {escape(path): {"files": {path: file}} for path, file in files}
        return results | {key: deepcopy(self._results[pattern]) for key, pattern in patterns.items()}
