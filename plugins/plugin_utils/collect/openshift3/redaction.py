"""What evidence keeps of an inventory value. Nothing is kept unless a rule here allows it."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from ...evidence.inventory import BLANK, HIDDEN, Setting
from ...knowledge.variables import OLD_BECOME_SPELLINGS, STRUCTURED, SUBSCRIBES, is_installer_variable
from ...readers.inventory.structured_text import read_structure
from ...readers.text import without_login, without_path_tokens, without_secrets

_ALSO_COLLECTED = frozenset(
    {
        "ansible_host",
        "ansible_ssh_host",
        "ansible_port",
        "ansible_ssh_port",
        "ansible_become",
        "ansible_python_interpreter",
        *OLD_BECOME_SPELLINGS,
        "shiftready_instance_name",
        "containerized",
        "skip_sanity_checks",
        "max_overlay_usage_percent",
        "max_thinpool_data_usage_percent",
        "max_thinpool_meta_usage_percent",
    }
)
_SECRET_NAME = re.compile(r"pass(?:word|wd)?\b|secret|token|_key\b|htpasswd_users")
_PLAIN_NAME = re.compile(
    r"^openshift_(?:use|enable)_|_manage_|"
    r"_(?:cafile|check|cidr|deploy|enabled|firewalld|hook|host|hostname|install|ips?|kind|labels|length|method|net"
    r"|port|prefix|registries|remove|selector|subdomain|subtype|type|version|is_native|unsupported_embedded_etcd)$"
)
_PLAIN_VARIABLES = _ALSO_COLLECTED | {
    "glusterfs_devices",
    "openshift_check_min_host_disk_gb",
    "openshift_check_min_host_memory_gb",
    "openshift_hosted_registry_routehost",
    "osm_etcd_image",
    "openshift_generate_no_proxy_hosts",
    "openshift_no_proxy",
    "openshift_node_sdn_mtu",
    "openshift_image_tag",
    "openshift_kubelet_name_override",
    "openshift_master_image_policy_allowed_registries_for_import",
    "openshift_master_manage_htpasswd",
    "openshift_node_group_name",
    "openshift_release",
    "openshift_schedulable",
    "oreg_url",
}
_KEY_FILES = ("certfile", "keyfile", "cafile")
_KEPT_KEYS = {
    "openshift_additional_registry_credentials": ("host",),
    "openshift_additional_repos": (
        *("id", "name", "baseurl", "enabled", "sslverify", "sslcacert", "sslclientcert", "sslclientkey"),
    ),
    "openshift_hosted_registry_routecertificates": _KEY_FILES,
    "openshift_hosted_router_certificate": _KEY_FILES,
    "openshift_hosted_routers": ("name", "selector"),
    "openshift_master_ca_certificate": _KEY_FILES,
    "openshift_master_identity_providers": ("name", "kind", "mappingMethod", "mapping_method"),
    "openshift_master_image_policy_config": ("allowedRegistriesForImport", "domainName"),
    "openshift_master_named_certificates": (*_KEY_FILES, "names"),
    "openshift_node_groups": ("name", "labels"),
}
# A lost line break or a comma joins the next setting, which may be a password, to a value that is kept.
_JOINED_SETTING = re.compile(
    r"""[\s,;'"]\s*(?:\w*(?:pass|secret|token|key)\w*|(?:openshift|oreg|ansible)_\w+)\s*[=:].*""", re.I | re.S
)
# Only in labels and selectors does name=value belong to the value.
_JOINED_OWN_SETTING = re.compile(r"[\s,;]\s*\w+\s*=.*", re.S)
# In a :vars section a comment is part of the value. Its # or ; is kept for inventory.trailing_comment.
_COMMENT = re.compile(r"(\s[#;]).+", re.S)
_PLACEHOLDER = re.compile(r"\s*(?:<[^<>]*>)?\s*")
_URLS = ("openshift_http_proxy", "openshift_https_proxy", "openshift_epel_rpm_url")
_KEPT_LENGTHS = ("openshift_master_session_auth_secrets", "openshift_master_session_encryption_secrets")


@dataclass(frozen=True)
class Deferred:
    """Replaces a value, or a part of one, that exists only at install time."""

    reason: str


class _HoldsDeferred(Exception):
    pass


def is_collected(name: str) -> bool:
    return name in _ALSO_COLLECTED or name in SUBSCRIBES or is_installer_variable(name)


def reduce_value(name: str, value: Any, *, templated: bool = False) -> Setting:
    """`value` is plain data, in which any part may be Deferred."""
    form = ""
    if isinstance(value, str) and value.strip() and _should_be_structure(name, value):
        try:
            value, form = read_structure(value)
        except ValueError as error:
            return Setting(name, "malformed", note=str(error))
        form = "" if templated else form  # the installer's Ansible converts what a template yields
    try:
        if isinstance(value, Deferred):
            raise _HoldsDeferred(value.reason)
        if value is None:
            kept = None
        elif name in _KEPT_LENGTHS:
            kept = [len(str(_plain(secret))) for secret in value] if isinstance(value, list) else HIDDEN
        elif name in _URLS:
            kept = _kept_part("baseurl", value)
        elif name in _KEPT_KEYS:
            kept = _only(value, _KEPT_KEYS[name])
        elif name in _PLAIN_VARIABLES or (_PLAIN_NAME.search(name) and not _SECRET_NAME.search(name)):
            kept = _plain(value)
            if isinstance(kept, str) and not name.endswith(("labels", "selector")):
                kept = _JOINED_OWN_SETTING.sub(f" {HIDDEN}", kept)
        else:
            is_blank = isinstance(value, str) and _PLACEHOLDER.fullmatch(value)
            return Setting(name, "withheld", note=BLANK if is_blank else "", text_form=form)
    except _HoldsDeferred as deferred:
        return Setting(name, "deferred", note=str(deferred))
    return Setting(name, "set", value=kept, text_form=form)


def _should_be_structure(name: str, text: str) -> bool:
    may_be_structure = name.endswith(("selector", "_disk_gb", "_routecertificates", "_registry_credentials"))
    return name in STRUCTURED or (may_be_structure and text.lstrip().startswith(("{", "[{")))


def _plain(value: Any) -> Any:
    if isinstance(value, Deferred):
        raise _HoldsDeferred(value.reason)
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple, set)):
        return [_plain(item) for item in value]
    if value is None or isinstance(value, (bool, int, float)):
        return value
    return without_secrets(_JOINED_SETTING.sub(f" {HIDDEN}", _COMMENT.sub(rf"\1 {HIDDEN}", str(value))))


def _kept_part(key: str, value: Any) -> Any:
    if isinstance(value, str) and key.endswith(("file", "sslclientkey")) and re.search(r"\n|-----", value):
        return HIDDEN  # a file's content in place of its path
    return _plain(_kept_url(value) if isinstance(value, str) and key == "baseurl" else value)


def _kept_url(url: str) -> str:
    return without_path_tokens(without_login(url), HIDDEN)


def _only(value: Any, keys: Collection[str]) -> Any:
    """The structure with every value hidden but those of these keys."""
    if isinstance(value, (list, tuple)):
        return [_only(item, keys) for item in value]
    if isinstance(value, dict):
        return {
            # A stray quote can turn a password into a key.
            key if isinstance(key, str) and key.isidentifier() else HIDDEN: _kept_part(key, item)
            if key in keys
            else HIDDEN
            for key, item in value.items()
        }
    return _plain(value) if isinstance(value, Deferred) else HIDDEN
