"""From each released evidence schema to the next. A migration uses none of today's types or tables."""

from __future__ import annotations

from typing import Any

Document = dict[str, Any]

# Schema 1 saved a known issue as "known N", with N its position here, and noise with its explanation. Never edit these.
_ROWS_IN_1 = """
removed_variables unsupported_variable node_group_name node_group_configmap no_etcd_hosts no_schedulable_node
selector_mismatch selector_predicate master_unschedulable master_not_node identity_providers invalid_json
string_attribute failed_scheduling control_package vxlan_port kernel_module deployment_type release_mismatch
network_plugins storage_layout cluster_hostname oreg_auth inventory_syntax undefined_variable ansible_version
ansible_feature python_module no_python ssh_unreachable become_failed no_package package_version package_conflict
yum_repository images_missing memory_check disk_check docker_storage cgroup_driver docker_option swap_on selinux_off
network_manager node_name long_hostname uppercase_node hostname_address node_renamed sdn_conflict no_subnets
etcd_downgrade etcd_cluster_id key_mismatch pem_file gluster_device config_value config_yaml gather_ssh ignition_expired
kubelet_expired ignition_spec ignition_invalid ignition_overwrite no_ignition rootfs_hash no_rootfs rootfs_fetch
install_disk duplicate_label image_signature dracut_ip no_lease tftp_error pxe_file insecure_ignition exec_format
cpu_level initramfs_unpack node_resources fips_mode pull_secret_json pull_secret_base64 machine_network ovn_overlap
duplicate_ip rendered_config master_taint registry_storage cloud_login large_skew small_skew lb_syntax zone_errors
control_plane_wait csr_wait service_failed component_failed api_wait bootstrap_wait operators_wait emergency_shell
"""
_NOISE_IN_1 = {
    "etcd is reported unhealthy until the masters have booted": "etcd_unhealthy",
    "manifests are refused until the API knows their kinds": "unknown_kinds",
    "the installer logs each try while it waits for the API": "still_waiting",
    "these are notes of the installer, not errors": "installer_notes",
    "there is no CNI configuration until the network plugin starts": "no_cni",
    "a balancer's health checks end their handshakes early": "handshake_eof",
    "pods are reported missing or pending until they start": "pod_missing",
    "the console's logging and metrics URLs are optional": "console_urls",
    "Ansible's retry file is not needed": "retry_file",
}
_KINDS_IN_1 = {f"known {number}": f"known {row}" for number, row in enumerate(_ROWS_IN_1.split())}
_KINDS_IN_1 |= {f"noise {text}": f"noise {row}" for text, row in _NOISE_IN_1.items()}


def _from_1(old: Document) -> Document:
    """Schema 1 states no kind, and has an empty mapping where there is no inventory."""
    kind = next((section for section in ("install", "postflight", "diagnosis") if section in old), "preflight")
    new = {**old, "schema": 2, "kind": kind, "inventory": old["inventory"] or None}
    if kind == "install":
        phases = old["install"].keys() & {"preflight", "postflight", "diagnosis"}
        new["install"] = old["install"] | {phase: _from_1(old["install"][phase]) for phase in phases}
    elif kind == "diagnosis":
        logs = old["diagnosis"]["logs"]
        facts = [fact | {"kind": _KINDS_IN_1.get(fact["kind"], fact["kind"])} for fact in logs["facts"]]
        new["diagnosis"] = old["diagnosis"] | {"logs": logs | {"facts": facts}}
    return new


MIGRATIONS = {1: _from_1}
