"""Reads cluster-manifests/, the ZTP manifests that stand for install-config.yaml and agent-config.yaml.

Sample input::

    kind: AgentClusterInstall
    spec:
      provisionRequirements: {controlPlaneAgents: 3}
      apiVIPs: [192.0.2.10]
"""

from __future__ import annotations

import base64
import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from posixpath import basename, splitext
from typing import Any

from ... import limits
from ...decoding import decode
from ...knowledge.agent_config import CLUSTER_INSTALL_KEYS, MANIFEST_KINDS
from ...libraries import yaml
from ..source import Problem
from ..yaml_fields import Document, Field, Setting
from ..yaml_text import YamlTooLarge, documents, line_of, plain_data
from .agent_config import AgentHost, read_nics
from .nmstate import read_nmstate
from .state import SCHEDULER_MANIFEST

# For each kind of manifest: a path in install-config, and the path in the manifest that it comes from.
_IN_INSTALL_CONFIG = {
    "ClusterDeployment": {"baseDomain": "spec.baseDomain", "metadata.name": "spec.clusterName"},
    "AgentClusterInstall": {
        **{
            f"networking.{key}": f"spec.networking.{key}"
            for key in ("machineNetwork", "clusterNetwork", "serviceNetwork", "networkType")
        },
        "controlPlane.replicas": "spec.provisionRequirements.controlPlaneAgents",
        "arbiter.replicas": "spec.provisionRequirements.arbiterAgents",
        "proxy": "spec.proxy",
        "sshKey": "spec.sshPublicKey",
    },
    "InfraEnv": {"additionalTrustBundle": "spec.additionalTrustBundle"},
}
_VIP_KEYS = ("apiVIP", "apiVIPs", "ingressVIP", "ingressVIPs", "loadBalancer")


@dataclass
class AgentManifests:
    """It holds secrets, and is not evidence."""

    files: dict[str, str] = field(default_factory=dict)  # a file of each kind
    data: dict[str, Any] = field(default_factory=dict)  # by kind
    hosts: list[AgentHost] = field(default_factory=list)
    time_servers: list[Setting] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def get(self, kind: str, path: str) -> Any:
        value = self.data.get(kind)
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    @property
    def release_image(self) -> str:
        return str(self.get("ClusterImageSet", "spec.releaseImage") or "")


def read_agent_manifests(texts: dict[str, str]) -> AgentManifests:
    manifests, labels = AgentManifests(), list[Field]()
    for file, text in texts.items():
        document = Document(file, problems=manifests.problems)
        try:
            roots = [Field(document, node) for node in documents(text, file)]
        except ValueError as error:
            manifests.problems.append(error.args[0])
            continue
        for root in filter(None, roots):
            kind = MANIFEST_KINDS.get(basename(file)) or root["kind"].text
            manifests.files[kind] = file
            if kind != "NMStateConfig":
                manifests.data[kind] = plain_data(root.node)
            elif len(manifests.hosts) < limits.NODES.maximum:
                manifests.hosts.append(_host(root))
                labels.append(root["metadata"]["labels"])
            if kind == "AgentClusterInstall":
                for _, each in root["spec"].other_than(CLUSTER_INSTALL_KEYS.split()):
                    reason = f"{each.path} is not a key that these checks know, and the installer stops at unknown ones"
                    each.problem(reason, "Check its spelling and its indentation.", fatal=False, is_refusal=True)
                _require_vips(manifests, root["spec"])
            elif kind == "InfraEnv":
                manifests.time_servers = root["spec"]["additionalNTPSources"].settings
    selector = manifests.get("InfraEnv", "spec.nmStateConfigLabelSelector.matchLabels")
    for each in (each for each in labels if "InfraEnv" in manifests.data and plain_data(each.node) != selector):
        reason = "these labels differ from the InfraEnv's nmStateConfigLabelSelector, which the installer refuses"
        each.problem(reason, "Give each NMStateConfig exactly the selector's labels.", is_refusal=True)
    return manifests


def _require_vips(manifests: AgentManifests, spec: Field) -> None:
    def get(path: str) -> Any:
        return manifests.get("AgentClusterInstall", f"spec.{path}")

    is_single_node = get("provisionRequirements.controlPlaneAgents") == 1
    has_own_lb = get("networking.userManagedNetworking") or spec["platformType"].text.lower() in ("none", "external")
    if spec and not (is_single_node or has_own_lb or any(get(key) for key in _VIP_KEYS if "VIP" in key)):
        spec.problem(
            "the cluster has no VIPs, for which the install waits without a time limit",
            "Set apiVIPs and ingressVIPs. For a load balancer of your own, set platformType: None.",
        )


def _host(root: Field) -> AgentHost:
    spec = root["spec"]
    network = read_nmstate(spec["config"]) if spec["config"] else None
    return AgentHost(root["metadata"]["name"].location(), nics=read_nics(spec["interfaces"], spec), network=network)


def as_install_config(manifests: AgentManifests, saved: str) -> str:
    """`saved` is the state file's copy, or empty. The manifests win, because admins edit them."""
    if not {"AgentClusterInstall", "ClusterDeployment"} <= manifests.data.keys():
        return saved
    config: dict[str, Any] = {"apiVersion": "v1", **json.loads(saved or "{}")}
    values = {path: manifests.get(kind, at) for kind, paths in _IN_INSTALL_CONFIG.items() for path, at in paths.items()}
    workers = manifests.get("AgentClusterInstall", "spec.provisionRequirements.workerAgents")
    values |= {"compute": [{"name": "worker", "replicas": workers or 0}], "pullSecret": _pull_secret(manifests)}
    values["controlPlane.name"] = "master"
    vips = {key: value for key in _VIP_KEYS if (value := manifests.get("AgentClusterInstall", f"spec.{key}"))}
    platform = str(manifests.get("AgentClusterInstall", "spec.platformType") or ("baremetal" if vips else "none"))
    own = _mapping(_mapping(config.get("platform")).get(platform.lower()))
    config["platform"] = {platform.lower(): {key: own[key] for key in own if not (vips and key in _VIP_KEYS)} | vips}
    for path, value in values.items():
        parent, _, key = path.rpartition(".")
        if value and parent:
            config[parent] = _mapping(config.get(parent)) | {key: value}
        elif value:
            config[key] = value
    return json.dumps(config, ensure_ascii=False, indent=1, default=str, skipkeys=True)


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _pull_secret(manifests: AgentManifests) -> str:
    plain, encoded = (_mapping(manifests.get("Secret", key)).get(".dockerconfigjson") for key in ("stringData", "data"))
    with suppress(TypeError, ValueError):
        return str(plain) if plain else decode(base64.b64decode(encoded or ""))
    return ""


def schedulers(extras: Iterable[tuple[str, str]]) -> list[tuple[str, bool | None]]:
    """The files of openshift/ with the cluster's Scheduler, each with its mastersSchedulable. None if it is not used.

    bootkube.sh copies openshift/ over the installer's manifests, and the first by name creates the object.
    assisted-service splits a file with several documents into NAME-TOKEN-NUMBER.
    """
    found = []
    for file, text in (each for each in extras if "Scheduler" in each[1]):
        with suppress(ValueError):
            roots = [Field(Document(file), node) for node in documents(text, file)]
            name = f"{splitext(basename(file))[0]}-" if sum(map(bool, roots)) > 1 else basename(file)
            for root in roots:
                if (root["kind"].text, root["metadata"]["name"].text) == ("Scheduler", "cluster"):
                    found.append((name, file, plain_data(root["spec"]["mastersSchedulable"].node) is True))
    found.sort(key=lambda each: each[0])
    return [
        (file, value if not position and name <= basename(SCHEDULER_MANIFEST) else None)
        for position, (name, file, value) in enumerate(found)
    ]


def extra_manifest_problems(text: str, file: str) -> list[Problem]:
    """Of a file in openshift/. Only `agent create image` and `pxe-files` decode it, each document as a mapping."""
    try:
        roots = documents(text, file)
    except YamlTooLarge:  # the installer has no such limit
        return []
    except ValueError as error:
        return [replace(error.args[0], partial=False)]
    reason = 'this document is not a manifest, so the installer stops with "could not decode YAML"'
    others = (root for root in roots if not isinstance(root, yaml.MappingNode) and not root.tag.endswith(":null"))
    fix = "Keep only Kubernetes objects in openshift/."
    return [Problem(file, line_of(root), reason, fix, partial=False) for root in others]
