"""Reads install-config.yaml. Only known keys are kept, and secrets are replaced by facts about them.

Sample input::

    baseDomain: example.com
    metadata: {name: ocp4}
    compute: [{name: worker, replicas: 2}]
"""

from __future__ import annotations

import re
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Annotated, Any

from ... import limits
from ...codec import Key
from ...knowledge.install_config import IS_SET, MIRROR_SET_KEYS, OPEN, SCHEMA, URL
from ...knowledge.spelling import did_you_mean
from ...libraries import yaml
from ..certificates import (
    Certificate,
    CommentedPem,
    PemComment,
    blocks_for_go,
    read_certificates,
    read_der,
    without_comments,
)
from ..look_alikes import RETYPE, invisible_in
from ..source import Line, Problem
from ..text import without_login
from ..yaml_text import compose, line_of, mapping_entries, undecodable, unparsed
from .credentials import PullSecret, SshKeys, read_pull_secret, read_ssh_keys
from .images import mask_credentials

_KIND_NAMES = {
    dict: "a mapping, without dashes",
    list: "a list, with a dash before each item",
    int: "a number, without quotes",
    str: "text",
    bool: "true or false, without quotes",
}

# The ends of two reasons. What follows from them depends on the release, which the reader does not know.
UNKNOWN_KEY_EFFECT = "; the installer ignores it, or in some releases stops"
REPEATED_KEY_EFFECT = ", and the last one wins"


@dataclass
class InstallConfig:
    file: Annotated[str, Key("file")]
    # From the installer's output: defaults are filled in and secrets may be blank.
    recovered: Annotated[bool, Key("recovered")] = False
    values: Annotated[dict[str, Any], Key("values")] = field(default_factory=dict)
    lines: Annotated[dict[str, int], Key("lines")] = field(default_factory=dict)  # by paths such as compute.0.name
    mistyped: Annotated[list[str], Key("mistyped")] = field(default_factory=list)  # paths whose type is wrong
    pull_secret: Annotated[PullSecret, Key("pull_secret")] = field(default_factory=PullSecret)
    ssh_keys: Annotated[SshKeys, Key("ssh_keys")] = field(default_factory=SshKeys)
    trust_bundle: Annotated[list[Certificate], Key("trust_bundle")] = field(default_factory=list)
    trust_bundle_fault: Annotated[str, Key("trust_bundle_fault")] = ""
    problems: Annotated[list[Problem], Key("problems")] = field(default_factory=list)
    trust_bundle_comments: Annotated[list[PemComment], Key("trust_bundle_comments")] = field(default_factory=list)
    unescaped_logins: Annotated[list[str], Key("unescaped_logins")] = field(default_factory=list)  # of proxy URLs
    # False in saved evidence whose reader passed over capabilities, fencing and most of the platform's section.
    has_sections: Annotated[bool, Key("has_sections")] = False
    # In spite of its fault: the installer passes over a malformed block if a good one follows.
    trust_bundle_is_accepted: Annotated[bool, Key("trust_bundle_is_accepted")] = False
    # ZTP manifests have no default machineNetwork. The installation service takes the hosts' own.
    derives_machine_network: Annotated[bool, Key("derives_machine_network")] = False

    def get(self, path: str, default: Any = None) -> Any:
        value: Any = self.values
        for key in path.split("."):
            value = value[int(key)] if isinstance(value, list) else (value or {}).get(key)
        return default if value is None else value

    def location(self, *paths: str) -> list[Line]:
        """The lines of those paths that the file sets."""
        values = {path: self.get(path) for path in paths if path in self.lines}
        texts = {path: f"{path}: {value}" if isinstance(value, (str, int)) else path for path, value in values.items()}
        return [Line(text, self.file, None if self.recovered else self.lines[path]) for path, text in texts.items()]


def read_with_secrets(text: str, file: str, *, recovered: bool = False) -> tuple[InstallConfig, dict[str, Any]]:
    """The config, and its values with the secrets still in them."""
    config = _read_whole(text, file, recovered)
    whole = deepcopy(config.values)
    _remove_secrets(config)
    return config, whole


def _read_whole(text: str, file: str, recovered: bool) -> InstallConfig:
    config = InstallConfig(file, recovered, has_sections=True)
    try:
        root = compose(text, file)
    except ValueError as error:
        config.problems.append(unparsed(error))
        return config
    if not isinstance(root, yaml.MappingNode) or root.tag.endswith(":null"):
        config.problems.append(Problem(file, 1, "the file is not a YAML mapping", "Start from the documented sample."))
        return config
    config.problems += [] if recovered else undecodable(text, file)
    try:
        reader = _Reader(config)
        config.values = reader.value(root, SCHEMA, "")
        reader.find_repeated_keys(root, "")
    except OverflowError:
        reason = limits.INSTALL_CONFIG_VALUES.exceeded_by("its content")
        config.problems, config.lines, config.mistyped = [Problem(file, 0, reason, "Shorten its lists.")], {}, []
    return config


def _remove_secrets(config: InstallConfig) -> None:
    config.pull_secret = read_pull_secret(config.values.pop("pullSecret", None) or "")
    config.ssh_keys = read_ssh_keys(config.values.pop("sshKey", None) or "")
    if bundle := config.values.pop("additionalTrustBundle", None):
        _read_trust_bundle(config, bundle)
    proxy = config.get("proxy", {})
    for key in ("httpProxy", "httpsProxy"):
        if proxy.get(key):
            login = proxy[key].partition("://")[2].rpartition("@")[0]
            if not re.fullmatch(r"(?a)(?:[\w.~:!$&'()*+,;=@-]|%[0-9A-Fa-f]{2})*", login):  # as Go's net/url
                config.unescaped_logins.append(f"proxy.{key}")
            proxy[key] = without_login(proxy[key])


def _read_trust_bundle(config: InstallConfig, bundle: str) -> None:
    # A terminal pads the lines that are copied from it, and Go's PEM reader ignores that.
    trimmed = "\n".join(line.rstrip(" \t\r") for line in bundle.split("\n")).encode()
    seen, rest = blocks_for_go(bundle)
    try:
        config.trust_bundle = read_certificates(trimmed, "additionalTrustBundle")
    except CommentedPem as error:
        config.trust_bundle_comments = [error.comment]
    except ValueError:
        config.trust_bundle_fault = "a certificate in it is damaged, truncated or folded into one line"
    else:
        if not config.trust_bundle or without_comments(trimmed).count(b"-----BEGIN") != len(config.trust_bundle):
            config.trust_bundle_fault = "it contains something other than PEM certificates"
        elif b"BEGIN CERTIFICATE-----\n" not in trimmed:
            config.trust_bundle_fault = "its lines are folded into one"
        elif len(seen) < len(config.trust_bundle):
            config.trust_bundle_fault = "a BEGIN or END line is indented too far, or shares its line with other text"
        elif rest and not config.recovered:
            what = "text" if rest.strip() else "a blank line"
            config.trust_bundle_fault = f"it has {what} after the last END CERTIFICATE line"
    if config.trust_bundle_fault and seen and not rest:
        config.trust_bundle_is_accepted = all(read_der(each, "") for each in seen)


def _is_set(node: yaml.Node) -> bool:
    return bool(node.value) and not node.tag.endswith(":null")


def _shown(key: str) -> str:
    """A stray line may be a secret."""
    return key if re.fullmatch(r"[A-Za-z_]{1,32}", key) else "..."


class _Reader:
    def __init__(self, config: InstallConfig) -> None:
        self._config, self._remaining = config, limits.INSTALL_CONFIG_VALUES.maximum

    def _problem(self, node: yaml.Node, reason: str, fix: str, *, fatal: bool) -> None:
        if not self._config.recovered:  # the installer has accepted it
            problem = Problem(self._config.file, line_of(node), reason, fix, fatal, partial=False, is_refusal=fatal)
            self._config.problems.append(problem)

    def value(self, node: yaml.Node, schema: Any, path: str) -> Any:
        self._remaining -= 1
        if self._remaining < 0:
            raise OverflowError
        if node.tag.endswith(":null"):
            return None
        if schema is object:
            return {}
        if schema == IS_SET:
            return _is_set(node)
        if schema == URL:
            return without_login(self.value(node, str, path) or "")
        if isinstance(schema, dict) and isinstance(node, yaml.MappingNode):
            return self._mapping(node, schema, f"{path}." if path else "")
        if isinstance(schema, list) and isinstance(node, yaml.SequenceNode):
            self._config.lines |= {f"{path}.{number}": line_of(item) for number, item in enumerate(node.value)}
            return [self.value(item, schema[0], f"{path}.{number}") for number, item in enumerate(node.value)]
        if isinstance(node, yaml.ScalarNode):
            if schema is str:  # credentials in a repository are a finding, and are not kept
                return mask_credentials(node.value) if path.startswith("image") else node.value
            if schema is int and node.tag.endswith(":int") and re.fullmatch(r"-?\d{1,9}", node.value):
                return int(node.value)
            if schema is bool and node.tag.endswith(":bool"):
                return node.value.lower() in ("true", "yes", "on")
        kind = _KIND_NAMES[schema if isinstance(schema, type) else type(schema)]
        fix = "Put the JSON in single quotes." if path == "pullSecret" else f"Write {path} as {kind}."
        self._problem(node, f"{path} must be {kind.partition(',')[0]}", fix, fatal=True)
        self._config.mistyped.append(path)
        return None

    def _mapping(self, node: yaml.MappingNode, schema: dict[str, Any], prefix: str) -> dict[str, Any]:
        spellings = {name.lower(): name for name in schema}  # the installer's JSON decoder ignores letter case
        result: dict[str, Any] = {}
        own: dict[str, str] = {}
        for key, item, is_merged in mapping_entries(node):
            written = key.value if isinstance(key, yaml.ScalarNode) else ""
            if name := spellings.get(written.lower()):
                path, lines = prefix + name, self._config.lines
                if own.get(name, written) != written:
                    self._problem(key, f"{path} is given in two spellings, and one is lost", "Keep one.", fatal=False)
                if not is_merged:
                    own[name] = written
                if name in result:
                    self._config.lines = {each: lines[each] for each in lines if not each.startswith(f"{path}.")}
                self._config.lines[path] = line_of(key)
                result[name] = self.value(item, schema[name], path)
            elif OPEN not in schema:
                self._unknown(key, written, schema, prefix)
            elif re.search(r"(?:^|\.)platform\.\w+\.$", prefix) and _is_set(item):
                self._config.lines[prefix + _shown(written).replace("...", "(another key)")] = line_of(key)
        return result

    def find_repeated_keys(self, node: yaml.Node, prefix: str) -> None:
        """Also in the parts that are not read: the installer's parser looks at all of them."""
        if isinstance(node, yaml.SequenceNode):
            for number, item in enumerate(node.value):
                self.find_repeated_keys(item, f"{prefix}{number}.")
        elif isinstance(node, yaml.MappingNode):
            seen = set()
            for key, item in node.value:
                if not isinstance(key, yaml.ScalarNode):
                    continue
                path = prefix + _shown(key.value)
                if key.value in seen and key.value != "<<":
                    self._problem(key, f"{path} is given twice{REPEATED_KEY_EFFECT}", "Keep one.", fatal=False)
                seen.add(key.value)
                self.find_repeated_keys(item, f"{path}.")

    def _unknown(self, key: yaml.Node, written: str, schema: dict[str, Any], prefix: str) -> None:
        parents = [name for name, part in SCHEMA.items() if isinstance(part, dict) and written in part]
        if character := invisible_in(written):
            fix = f"It contains {character}. {RETYPE}"
        elif written in MIRROR_SET_KEYS:
            fix = f"That is a mirror set's key. Rename it to {MIRROR_SET_KEYS[written]}, in the first column."
        elif meant := did_you_mean(written, schema):
            fix = f"Did you mean {meant}?"
        elif written in SCHEMA or parents:
            fix = f"Indent it under {parents[0]}." if written not in SCHEMA else "Move it to the first column."
        else:
            fix = "Delete it, or check its indentation."
        reason = f"{prefix}{_shown(written)} is not an install-config key{UNKNOWN_KEY_EFFECT}"
        self._problem(key, reason, fix, fatal=False)
