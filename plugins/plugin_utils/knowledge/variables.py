"""The installer's groups and variables.

Source: playbooks/init/vars/cluster_hosts.yml, roles/openshift_sanitize_inventory and
roles/lib_utils/action_plugins/sanity_checks.py.
"""

from __future__ import annotations

from pathlib import Path

from ..decoding import decode
from .releases import Span, since
from .removed_variables import REMOVED

PARENT_GROUP = "OSEv3"
GROUP_ROLES = {
    "masters": "master",
    "new_masters": "master",
    "etcd": "etcd",
    "new_etcd": "etcd",
    "lb": "lb",
    "nodes": "node",
    "new_nodes": "node",
    "nfs": "nfs",
    "glusterfs": "glusterfs",
    "glusterfs_registry": "glusterfs",
}

PREFIXES = (
    "openshift_",
    "osm_",
    "osn_",
    "os_firewall_",
    "os_sdn_",
    "oreg_",
    "etcd_",
    "glusterfs_",
    "ansible_service_broker_",
    "template_service_broker_",
    "container_runtime_",
)
# The documented variables, and every other real one that is close enough to them to be mistaken for a typo.
KNOWN = frozenset(decode(Path(__file__).with_name("installer_variables.txt").read_bytes()).split()).union(REMOVED)
SUBSCRIBES = ("rhsub_user", "rhsub_ak")  # the installer then registers the host and enables the repositories
# playbooks/init/main.yml. It leaves openshift_sanitize_inventory, openshift_version and validate_cert_params.yml on.
SKIP_SANITY_CHECKS, SKIPS_SANITY_CHECKS = "skip_sanity_checks", since("3.8")
OLD_BECOME_SPELLINGS = ("ansible_sudo", "ansible_su")

DEPLOYMENT_TYPES = ("origin", "openshift-enterprise")
EARLY_DEPLOYMENT_TYPES = ("enterprise", "atomic-enterprise", "online")

NETWORK_PLUGINS = ("openshift_sdn", "flannel", "nuage", "contiv", "calico", "kuryr", "nsx")

CLOUD_PROVIDER, IDENTITY_PROVIDERS = "openshift_cloudprovider_kind", "openshift_master_identity_providers"
CLOUD_PROVIDERS = ("aws", "azure", "gce", "openstack", "vsphere")
CLOUD_VARIABLES: dict[str, tuple[Span, tuple[str, ...]]] = {
    "aws": (since("3.7"), ("openshift_clusterid",)),
    "vsphere": (
        since("3.9"),
        tuple(
            f"openshift_cloudprovider_vsphere_{name}"
            for name in ("username", "password", "host", "datacenter", "datastore")
        ),
    ),
    "azure": (
        since("3.10"),
        tuple(
            f"openshift_cloudprovider_azure_{name}"
            for name in ("client_id", "client_secret", "tenant_id", "subscription_id", "resource_group", "location")
        ),
    ),
}

# 3.11 refuses any of these that is a string and not JSON.
JSON_CHECKED = frozenset(
    {
        "container_runtime_extra_storage",
        "openshift_additional_projects",
        "openshift_additional_repos",
        "openshift_builddefaults_json",
        "openshift_buildoverrides_json",
        "openshift_crio_docker_gc_node_selector",
        "openshift_hosted_routers",
        "openshift_master_admission_plugin_config",
        "openshift_master_audit_config",
        "openshift_master_htpasswd_users",
        "openshift_master_identity_providers",
        "openshift_master_image_policy_allowed_registries_for_import",
        "openshift_master_image_policy_config",
        "openshift_master_oauth_templates",
        "openshift_master_open_ports",
        "openshift_node_open_ports",
    }
)
# Every release that reads one of these needs a list or a mapping in it.
STRUCTURED = JSON_CHECKED | {
    "glusterfs_devices",
    "openshift_hosted_router_certificate",
    "openshift_master_ca_certificate",
    "openshift_master_named_certificates",
    "openshift_master_session_auth_secrets",
    "openshift_master_session_encryption_secrets",
    "openshift_node_groups",
    "openshift_node_kubelet_args",
    "openshift_node_labels",
}

NAMED_CERTIFICATES, CUSTOM_CA = "openshift_master_named_certificates", "openshift_master_ca_certificate"
ROUTER_CERTIFICATE = "openshift_hosted_router_certificate"
REGISTRY_CERTIFICATE = "openshift_hosted_registry_routecertificates"
KEY_PAIRS = (NAMED_CERTIFICATES, CUSTOM_CA, ROUTER_CERTIFICATE, REGISTRY_CERTIFICATE)

# Plays read their own host's variables, so these do nothing unless they reach the right hosts.
READ_ON_FIRST_MASTER = (
    "openshift_release",
    "openshift_image_tag",
    "openshift_pkg_version",
    "openshift_portal_net",
    "openshift_node_groups",
    "openshift_hosted_router_selector",
    "openshift_hosted_registry_selector",
    "openshift_hosted_infra_selector",
    "openshift_hosted_registry_storage_kind",
    "openshift_web_console_install",
    "openshift_cluster_monitoring_operator_install",
)
READ_ON_EVERY_MASTER = (
    "openshift_master_identity_providers",
    "openshift_master_cluster_hostname",
    "openshift_master_cluster_public_hostname",
    "openshift_master_default_subdomain",
    "osm_cluster_network_cidr",
)
READ_ON_EVERY_NODE = (
    "oreg_url",
    "oreg_auth_user",
    "oreg_auth_password",
    "openshift_http_proxy",
    "openshift_https_proxy",
    "openshift_no_proxy",
    "openshift_docker_additional_registries",
    "openshift_docker_insecure_registries",
)

HEALTH_CHECKS = (
    "curator",
    "diagnostics",
    "disk_availability",
    "docker_image_availability",
    "docker_storage",
    "elasticsearch",
    "etcd_imagedata_size",
    "etcd_traffic",
    "etcd_volume",
    "fluentd",
    "fluentd_config",
    "kibana",
    "logging_index_time",
    "memory_availability",
    "ovs_version",
    "package_availability",
    "package_update",
    "package_version",
    "sdn",
)


def is_installer_variable(name: str) -> bool:
    return name.isidentifier() and (name.startswith(PREFIXES) or name in KNOWN)
