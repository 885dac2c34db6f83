"""Reads install-config.yaml. Only known keys are kept, and secrets are replaced by facts about them.

Sample input::

    baseDomain: example.com
    metadata: {name: ocp4}
    compute: [{name: worker, replicas: 2}]
"""

from __future__ import annotations

import re
from copy import deepcopy
from dataclasses import dataclass, field, replace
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
from ..yaml_fields import LIST, MAPPING, Document, Field
from ..yaml_text import compose, undecodable, unparsed
from .credentials import PullSecret, SshKeys, read_pull_secret, read_ssh_keys
from .images import mask_credentials

_KIND_NAMES = {
    dict: MAPPING,
    list: LIST,
    int: "a number, without quotes",
    str: "text",
    bool: "true or false, without quotes",
}
_PLAIN_KEY = re.compile(r"[A-Za-z_]{1,32}")  # without dots, which separate the keys of a saved path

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
    is_from_manifests: Annotated[bool, Key("is_from_manifests")] = False  # those of ZTP, in cluster-manifests/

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
    document = Document(file, recovered, is_typed=True, plain_key=_PLAIN_KEY)
    try:
        root = Field(document, compose(text, file))
    except ValueError as error:
        return replace(config, problems=[unparsed(error)])
    if not isinstance(root.node, yaml.MappingNode):
        problem = Problem(file, 1, "the file is not a YAML mapping", "Start from the documented sample.")
        return replace(config, problems=[problem])
    document.problems += [] if recovered else undecodable(text, file)
    reader = _SchemaReader()
    try:
        values = reader.value(root, SCHEMA)
    except OverflowError:
        reason = limits.INSTALL_CONFIG_VALUES.exceeded_by("its content")
        return replace(config, problems=[Problem(file, 0, reason, "Shorten its lists.")])
    for each in root.repeated_keys(at_any_depth=True):  # the installer's parser also sees what is not read here
        each.problem(f"{each.path} is given twice{REPEATED_KEY_EFFECT}", "Keep one.", fatal=False)
    return replace(config, values=values, lines=document.lines, mistyped=reader.mistyped, problems=document.problems)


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


class _SchemaReader:
    """Takes the values that a schema names."""

    def __init__(self) -> None:
        self.mistyped: list[str] = []
        self._remaining = limits.INSTALL_CONFIG_VALUES.maximum

    def value(self, given: Field, schema: Any) -> Any:
        self._remaining -= 1
        if self._remaining < 0:
            raise OverflowError
        if (node := given.node) is None:
            return None
        if schema is object:
            return {}
        if schema == IS_SET:
            return bool(node.value)
        if schema == URL:
            return without_login(self.value(given, str) or "")
        if isinstance(schema, dict) and isinstance(node, yaml.MappingNode):
            return self._mapping(given, schema)
        if isinstance(schema, list) and isinstance(node, yaml.SequenceNode):
            return [self.value(each, schema[0]) for each in given.items(with_null=True)]
        if isinstance(node, yaml.ScalarNode):
            if schema is str:  # credentials in a repository are a finding, and are not kept
                return mask_credentials(given.text) if given.path.startswith("image") else given.text
            if schema is int and node.tag.endswith(":int") and re.fullmatch(r"-?\d{1,9}", given.text):
                return int(given.text)
            if schema is bool and node.tag.endswith(":bool"):
                return given.text.lower() in ("true", "yes", "on")
        kind = _KIND_NAMES[schema if isinstance(schema, type) else type(schema)]
        fix = "Put the JSON in single quotes." if given.path == "pullSecret" else ""
        Field(given.document, node, given.path).refuse_type(kind, fix, partial=False)  # at the value's line
        self.mistyped.append(given.path)
        return None

    def _mapping(self, given: Field, schema: dict[str, Any]) -> dict[str, Any]:
        spellings = {name.lower(): name for name in schema}  # the installer's JSON decoder ignores letter case
        document = given.document
        result: dict[str, Any] = {}
        own: dict[str, str] = {}
        for child in given.children():
            if name := spellings.get(child.key.lower()):
                known = given.take(child, name)
                if own.get(name, child.key) != child.key:
                    known.problem(f"{known.path} is given in two spellings, and one is lost", "Keep one.", fatal=False)
                if not child.is_merged:
                    own[name] = child.key
                if name in result:
                    document.lines = {at: n for at, n in document.lines.items() if not at.startswith(f"{known.path}.")}
                result[name] = self.value(known, schema[name])
            elif OPEN not in schema:
                reason = f"{child.path} is not an install-config key{UNKNOWN_KEY_EFFECT}"
                child.problem(reason, _fix_for_unknown(child.key, schema), fatal=False)
            elif re.search(r"(?:^|\.)platform\.\w+$", given.path) and child.node and child.node.value:
                given.take(child, child.key if _PLAIN_KEY.fullmatch(child.key) else "(another key)")
        return result


def _fix_for_unknown(key: str, schema: dict[str, Any]) -> str:
    if character := invisible_in(key):
        return f"It contains {character}. {RETYPE}"
    if key in MIRROR_SET_KEYS:
        return f"That is a mirror set's key. Rename it to {MIRROR_SET_KEYS[key]}, in the first column."
    if meant := did_you_mean(key, schema):
        return f"Did you mean {meant}?"
    if key in SCHEMA:
        return "Move it to the first column."
    parents = [name for name, part in SCHEMA.items() if isinstance(part, dict) and key in part]
    return f"Indent it under {parents[0]}." if parents else "Delete it, or check its indentation."
