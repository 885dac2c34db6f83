"""Reads the state file, manifests and log that openshift-install leaves in its directory.

Sample input::

    {"*installconfig.InstallConfig": {"config": {"baseDomain": "example.com"}},
     "*releaseimage.Image": {"PullSpec": "quay.io/openshift-release-dev/ocp-release:4.16.8-x86_64"}}
"""

from __future__ import annotations

import base64
import json
import re
from dataclasses import dataclass, field
from typing import Annotated, Any, NamedTuple

from ...codec import Key
from ...decoding import decode
from ..certificates import Certificate, read_certificates
from ..host.time_sources import read_ntp_servers
from ..yaml_text import YamlTooLarge, compose, plain_data
from .ignition import read_ignition

CHRONY_CONF = "/etc/chrony.conf"
CONFIG_FILE = "install-config.yaml"
CONFIG_MANIFEST = "manifests/cluster-config.yaml"
SCHEDULER_MANIFEST = "manifests/cluster-scheduler-02-config.yml"
STATE_FILE = ".openshift_install_state.json"
LOG_FILE = ".openshift_install.log"
_RELEASE_TAG = re.compile(r"release[\w/-]{0,255}:(\d\.\d+[\w.-]*)|/okd[\w/-]{0,255}:(\d\.\d+[\w.-]*)")


@dataclass
class InstallerState:
    file: Annotated[str, Key("file")]
    certificates: Annotated[list[Certificate], Key("certificates")] = field(default_factory=list)
    release: Annotated[str, Key("release")] = ""
    release_image: Annotated[str, Key("release_image")] = ""

    @property
    def root_ca(self) -> Certificate | None:
        return next((each for each in self.certificates if each.path == "*tls.RootCA"), None)


class SavedConfigs(NamedTuple):
    """As text. Each is empty if the state has none."""

    install: str
    agent: str
    is_for_agent: bool


def _as_text(config: object) -> str:
    return json.dumps(config, ensure_ascii=False, indent=1) if config else ""


def read_state(text: str, file: str) -> tuple[InstallerState, SavedConfigs]:
    """Raises ValueError if the file is damaged."""
    try:
        assets = {name: asset for name, asset in json.loads(text).items() if isinstance(asset, dict)}
        image = str(assets.get("*releaseimage.Image", {}).get("PullSpec") or "")
        state = InstallerState(file, release=release_in(image), release_image=release_image_in(image))
        for name, asset in assets.items():
            state.certificates += read_certificates(base64.b64decode(asset.get("CertRaw") or ""), name)
    except (AttributeError, RecursionError, TypeError) as error:
        raise ValueError from error
    config = assets.get("*installconfig.InstallConfig", {}).get("config")
    for_agent = assets.get("*agent.OptionalInstallConfig", {}).get("config")
    agent = assets.get("*agentconfig.AgentConfig", {}).get("Config")
    return state, SavedConfigs(_as_text(config or for_agent), _as_text(agent), bool(for_agent or agent) and not config)


def consumed_file(state: str, asset: str) -> str:
    """The text of a file that the installer has taken into its state. Empty if there is none."""
    try:
        return decode(base64.b64decode(json.loads(state)[asset]["File"]["Data"]))
    except (KeyError, RecursionError, TypeError, ValueError):
        return ""


def consumed_files(state: str, asset: str) -> list[tuple[str, str]]:
    """The names and texts, for an asset that has several."""
    try:
        files = json.loads(state)[asset]["FileList"]
        return [(str(file.get("Filename")), decode(base64.b64decode(file["Data"] or ""))) for file in files]
    except (AttributeError, KeyError, RecursionError, TypeError, ValueError):
        return []


def release_in(text: str) -> str:
    """The version in the tag of a release image; empty if it is pinned by digest."""
    found = _RELEASE_TAG.search(text)
    return found[1] or found[2] if found else ""


def release_image_in(text: str) -> str:
    """The first image, with a tag or a digest, that a script names."""
    found = re.search(
        r"(?<![\w./:@-])[\w-]+(?:(?:\.[\w-]+)+(?::\d+)?|:\d+)/[a-z0-9._/-]+(?:@sha256:[0-9a-f]+|:\w[\w.-]*)", text
    )
    return found[0] if found else ""


def last_logged_version(log: str) -> str:
    return ["", *re.findall(r"OpenShift Installer v?([4-9]\.[1-9]\d?[\w.-]*|[5-9]\.0[\w.-]*)", log)][-1]


def _manifest_value(text: str, file: str, section: str, key: str) -> Any:
    try:
        return plain_data(compose(text, file))[section][key]
    except YamlTooLarge:
        raise
    except (KeyError, TypeError, ValueError):
        return None


def config_in_manifest(text: str, file: str = "") -> str:
    """The install-config in cluster-config.yaml; empty if there is none."""
    value = _manifest_value(text, file, "data", "install-config")
    return value if isinstance(value, str) else ""


def time_servers(text: str, file: str = "") -> list[str]:
    """Those in the chrony.conf that a MachineConfig writes."""
    if CHRONY_CONF not in text:
        return []
    config = json.dumps(_manifest_value(text, file, "spec", "config"), default=str, skipkeys=True)
    return read_ntp_servers(decode(read_ignition(config, file)[1].get(CHRONY_CONF, b"")))


def masters_schedulable(text: str, file: str = "") -> list[bool]:
    """The setting in the scheduler's manifest, if it has one."""
    value = _manifest_value(text, file, "spec", "mastersSchedulable")
    return [value] if isinstance(value, bool) else []
