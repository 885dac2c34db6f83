"""Variables that the installer refuses or ignores, each with what to use instead.

Source: roles/lib_utils/action_plugins/sanity_checks.py of release-3.10 and release-3.11.
"""

from __future__ import annotations

from typing import NamedTuple

from .overrides import IGNORES_OPENSHIFT_IP
from .releases import Span, until

# Before these versions the check existed but never fired.
ENFORCED = Span("3.10.106..3.10", "3.11.74..3.11")


class Removal(NamedTuple):
    installers: Span
    advice: str
    successor: str = ""  # takes the same value


def _renamed(installers: Span, names: dict[str, str], *, same_value: bool = False) -> dict[str, Removal]:
    return {old: Removal(installers, f"Use {new} instead.", new if same_value else "") for old, new in names.items()}


_IMAGES_OF_3_10 = (
    {
        f"openshift_{component}_image_{part}": f"openshift_{component}_image"
        for component in (
            "descheduler",
            "grafana_proxy",
            "logging",
            "logging_curator",
            "logging_elasticsearch",
            "logging_elasticsearch_proxy",
            "logging_fluentd",
            "logging_kibana",
            "logging_kibana_proxy",
            "logging_mux",
            "prometheus",
            "prometheus_alertbuffer",
            "prometheus_alertmanager",
            "prometheus_node_exporter",
            "prometheus_proxy",
        )
        for part in ("prefix", "version")
        # The installer's list misspells these two, so it accepts them.
        if (component, part) not in (("logging", "version"), ("prometheus_alertmanager", "prefix"))
    }
    | {
        f"{cluster}{component}version": f"{cluster}{component}image"
        for cluster in ("openshift_storage_glusterfs_", "openshift_storage_glusterfs_registry_")
        for component in ("", "block_", "s3_", "heketi_")
    }
    | {
        "openshift_metrics_image_prefix": "openshift_metrics_<component>_image",
        "openshift_metrics_image_version": "openshift_metrics_<component>_image",
        "openshift_docker_gc_version": "openshift_docker_gc_image",
    }
    | dict.fromkeys(
        ("openshift_web_console_prefix", "openshift_web_console_version", "openshift_web_console_image_name"),
        "openshift_web_console_image",
    )
)

_HOSTED_WITHOUT_PREFIX = {
    f"openshift_hosted_{name}": f"openshift_{name}"
    for component, settings in {
        "logging": (
            "storage_kind",
            "storage_host",
            "storage_labels",
            "storage_volume_size",
            "storage_access_modes",
            "image_pull_secret",
            "kibana_nodeselector",
            "kibana_ops_nodeselector",
            "master_public_url",
            "curator_nodeselector",
            "curator_ops_nodeselector",
        ),
        "loggingops": ("storage_kind", "storage_host", "storage_labels", "storage_volume_size"),
        "metrics": (
            "storage_kind",
            "storage_host",
            "storage_labels",
            "storage_volume_size",
            "storage_volume_name",
            "storage_access_modes",
            "storage_nfs_directory",
        ),
    }.items()
    for name in (f"{component}_{setting}" for setting in settings)
}

_HOSTED_RENAMED = {
    f"openshift_hosted_{old}": f"openshift_{new}"
    for old, new in {
        "logging_deploy": "logging_install_logging",
        "logging_deployer_prefix": "logging_image_prefix",
        "logging_deployer_version": "logging_image_version",
        "logging_elasticsearch_cluster_size": "logging_es_cluster_size",
        "logging_elasticsearch_instance_ram": "logging_es_memory_limit",
        "logging_elasticsearch_nodeselector": "logging_es_nodeselector",
        "logging_elasticsearch_ops_cluster_size": "logging_es_ops_cluster_size",
        "logging_elasticsearch_ops_instance_ram": "logging_es_ops_memory_limit",
        "logging_elasticsearch_ops_nodeselector": "logging_es_ops_nodeselector",
        "logging_elasticsearch_pvc_prefix": "logging_es_pvc_prefix",
        "logging_enable_ops_cluster": "logging_use_ops",
        "logging_fluentd_nodeselector_label": "logging_fluentd_nodeselector",
        "logging_hostname": "logging_kibana_hostname",
        "logging_journal_read_from_head": "logging_fluentd_journal_read_from_head",
        "logging_journal_source": "logging_fluentd_journal_source",
        "logging_ops_hostname": "logging_kibana_ops_hostname",
        "metrics_deploy": "metrics_install_metrics",
        "metrics_deployer_prefix": "metrics_image_prefix",
        "metrics_deployer_version": "metrics_image_version",
        "metrics_public_url": "metrics_hawkular_hostname",
    }.items()
}

_ONLY_3_11 = Span("3.11")
REMOVED: dict[str, Removal] = {
    **_renamed(Span("3.10"), _IMAGES_OF_3_10),
    **_renamed(_ONLY_3_11, _HOSTED_WITHOUT_PREFIX | _HOSTED_RENAMED, same_value=True),
    **_renamed(
        _ONLY_3_11,
        {
            "logging_ops_hostname": "openshift_logging_kibana_ops_hostname",
            "oreg_url_master": "oreg_url",
            "oreg_url_node": "oreg_url",
            "openshift_node_labels": "the labels of a group in openshift_node_groups",
            "openshift_node_kubelet_args": "the edits of a group in openshift_node_groups",
        },
    ),
    **_renamed(
        Span("3.10..3.11"),
        {
            f"openshift_cockpit_deployer_{part}": "openshift_cockpit_deployer_image"
            for part in ("prefix", "basename", "version")
        },
    ),
    "oreg_auth_credentials_replace": Removal(_ONLY_3_11, "Credentials are always updated now."),
    "openshift_hostname": Removal(Span("3.10.54..3.11"), "Set the host name instead: hostnamectl set-hostname NAME."),
    "openshift_set_node_ip": Removal(
        Span("3.10.147..3.11"), "A node now uses the address that its host name resolves to."
    ),
}

IGNORED = {
    "openshift_ip": (IGNORES_OPENSHIFT_IP, "Move the default route to that address. For etcd alone, set etcd_ip."),
    "etcd_ip": (until("3.9"), "Set openshift_ip instead."),
    "openshift_node_labels": (Span("3.10"), "Put the labels into a group of openshift_node_groups."),
    "openshift_node_kubelet_args": (Span("3.10"), "Put them into the edits of a group of openshift_node_groups."),
    "openshift_node_group_name": (until("3.9"), "Use openshift_node_labels; node groups came with 3.10."),
}
