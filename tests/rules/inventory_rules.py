"""For each rule that the files decide: a fault on which it fires, and a healthy look-alike.

Each is an edit of the healthy inventory: lines to append, which start in [OSEv3:vars], or an (old, new) pair.
"""

from typing import NamedTuple


class Rule(NamedTuple):
    id: str
    status: str
    word: str
    fault: object
    healthy: object
    version: str = "3.11.570"


def providers(keys):
    return f"openshift_master_identity_providers=[{{'name': 'p', {keys}}}]"


def secrets(auth, encryption):
    return f"openshift_master_session_auth_secrets={auth}\nopenshift_master_session_encryption_secrets={encryption}"


def node_groups(*roles):
    groups = [{"name": f"node-config-{role}", "labels": [f"node-role.kubernetes.io/{role}=true"]} for role in roles]
    return f"openshift_node_groups={groups}"


def named_certificate(name, ca=", 'cafile': 'ca'"):
    return f"openshift_master_named_certificates=[{{'certfile': 'c', 'keyfile': 'k', 'names': ['{name}']{ca}}}]"


def on(host, variables):
    return f"[nodes]\n{host}.example.com {variables}"


HTPASSWD = "'kind': 'HTPasswdPasswordIdentityProvider'"
GLUSTER = "[OSEv3:children]\nglusterfs\n[glusterfs]\n"
DISKS = """glusterfs_devices='["/dev/sdb"]'"""
ON_GLUSTER = "openshift_hosted_registry_storage_kind=glusterfs\n"
ON_NFS = "openshift_hosted_registry_storage_kind=nfs\n"
WHITELIST = 'openshift_master_image_policy_allowed_registries_for_import=["*.example.com"]\n'
CA = "openshift_master_ca_certificate={'certfile': '%s', 'keyfile': 'k'}"
CLUSTER_NAME = "openshift_master_cluster_hostname=lb.example.com"
API_443 = "openshift_master_api_port=443\n"
ADDRESSED = "[nodes:vars]\nansible_host=10.0.0.5\n[lb:vars]\nansible_host=10.0.0.9\n[OSEv3:vars]\n"
INFRA_ONLY = "osm_default_node_selector=node-role.kubernetes.io/infra=true"
KEY = "k" * 32

# fmt: off
RULES = [
    Rule("inventory.syntax", "fail", "line 24", "openshift_release: v3.11", "openshift_release = v3.11"),
    Rule("inventory.syntax", "fail", "folded", "openshift_node_groups=[{'name':\n'x'}]", "# [{'name':\n;'x'}]"),
    Rule("inventory.syntax", "fail", "quote", on("n1", "a=\"{'b': 1}"), on("n1", "a=\"{'b': 1}\"")),
    Rule("inventory.syntax", "fail", "name=value", on("n1", "a=b c"), on("n1", "a=b # c")),
    Rule("inventory.misread", "fail", "host name", "[nodes]\nopenshift_release=3.11", on("n1", "openshift_release=3.11")),
    Rule("inventory.undefined_group", "fail", "Did you mean masters?", "[OSEv3:children]\nmaster", "[OSEv3:children]\nnfs\n[nfs]"),
    Rule("inventory.undefined_group", "fail", "[OSEv3:vars]", "[OSOv3:vars]\na=b", "[all:vars]\na=b"),
    Rule("inventory.misspelt_variable", "warn", "openshift_release", "openshift_relase=3.11", "openshift_our_own_setting=1"),
    Rule("inventory.undefined_variable", "fail", "your_user", "oreg_auth_user={{ your_user }}", "your_user=me\noreg_auth_user={{ your_user }}"),
    Rule("inventory.malformed_value", "fail", "malformed", providers("'kind: 'x'"), providers(HTPASSWD)),
    Rule("inventory.malformed_value", "fail", "not JSON", "openshift_master_audit_config={'enabled': true}", 'openshift_master_audit_config={"enabled": true}'),
    Rule("inventory.trailing_comment", "warn", "comment", "openshift_master_default_subdomain=a.b # ours", 'openshift_master_default_subdomain="a.b" # ours'),
    Rule("inventory.misspelt_group", "warn", "Did you mean nodes?", "[node]\nn2", "[node]\nn1.example.com"),
    Rule("inventory.no_masters", "fail", "masters", ("[masters]\nm[1:3].example.com", "[masters]"), ("[masters]\nm[1:3]", "[masters]\nm1")),
    Rule("inventory.parent_group", "warn", "OSOv3", ("OSEv3", "OSOv3"), "[bastion]\nb1"),
    Rule("inventory.parent_group", "fail", "List lb", ("lb\n\n", "\n"), "[nfs]"),
    Rule("inventory.master_not_node", "fail", "m4", "[masters]\nm4", "[etcd]\ne4\ne5"),
    Rule("inventory.master_not_node", "warn", "m4", "[masters]\nm4", "", "3.9"),
    Rule("inventory.no_etcd", "fail", "etcd", ("[etcd]\nm[1:3].example.com", "[etcd]"), ("[etcd]\nm[1:3]", "[etcd]\ne1")),
    Rule("inventory.etcd_count", "warn", "4 hosts", "[etcd]\ne4", "[etcd]\ne4\ne5"),
    Rule("inventory.nfs_hosts", "fail", "2 hosts", "[nfs]\ns1\ns2", "[nfs]\ns1\ns1"),
    Rule("inventory.deployment_type", "fail", "origin?", ("=origin", "=orgin"), ("openshift_deployment_type", "deployment_type")),
    Rule("inventory.deployment_type", "fail", "lb.example.com", ("[OSEv3:vars]", "[nodes:vars]"), ("[OSEv3:vars]", "[all:vars]")),
    Rule("inventory.release", "fail", "3.1", "openshift_release=3.10", 'openshift_release="3.10"', "3.10"),
    Rule("inventory.release", "fail", "latest", "openshift_release=latest", "openshift_release=3.11"),
    Rule("inventory.release", "unknown", "ansible_date_time", "openshift_release={{ ansible_date_time.year }}", "r=v3.11\nopenshift_release={{ r }}"),
    Rule("inventory.image_tag", "fail", "3.11.98", ("=origin", "=openshift-enterprise\nopenshift_image_tag=3.11.98"), "openshift_image_tag=3.11.98"),
    Rule("inventory.package_version", "fail", "=-3.11.0", "openshift_pkg_version=3.11.0", "openshift_pkg_version=-3.11.0"),
    Rule("inventory.version_mismatch", "fail", "v3.10.0", "openshift_release=3.11\nopenshift_image_tag=v3.10.0", "openshift_release=v3.11\nopenshift_image_tag=v3.11.0"),
    Rule("inventory.removed_variable", "fail", "openshift_hostname", on("n1", "openshift_hostname=n1"), on("n1", "openshift_public_hostname=n1")),
    Rule("inventory.removed_variable", "warn", "oreg_url", "oreg_url_node=r/x", "oreg_url=r/x", "3.11.43"),
    Rule("inventory.ignored_variable", "warn", "etcd_ip", on("n1", "openshift_ip=10.0.0.5"), on("m1", "etcd_ip=10.0.0.5")),
    Rule("inventory.ignored_variable", "warn", "3.11.116", on("n1", "openshift_ip=10.0.0.5"), "", "3.11"),
    Rule("inventory.name_override", "fail", "upgrades", "openshift_kubelet_name_override=a", "openshift_kubelet_name_override=a\nopenshift_cloudprovider_kind=azure"),
    Rule("inventory.invalid_name", "fail", "64", f"openshift_public_hostname={'a' * 64}", f"openshift_public_hostname={'a' * 63}"),
    Rule("inventory.invalid_name", "fail", "wildcard", "openshift_master_default_subdomain=*.apps.b", "openshift_master_default_subdomain=apps.b"),
    Rule("inventory.duplicate_name", "fail", "one node", "openshift_hostname=a", "openshift_hostname={{ inventory_hostname }}", "3.9"),
    Rule("inventory.embedded_address", "warn", "10.0.0.6", ADDRESSED + "openshift_master_default_subdomain=10.0.0.6.nip.io", ADDRESSED + "openshift_master_default_subdomain=10.0.0.5.nip.io"),
    Rule("inventory.node_group_name", "fail", "n2", "[nodes]\nn2", "[nodes]\nn2 openshift_node_group_name=node-config-compute-crio"),
    Rule("inventory.node_group_name", "fail", "replaces", node_groups("master", "infra"), node_groups("master", "infra", "compute")),
    Rule("inventory.node_groups", "fail", "infra=true", node_groups("master", "compute"), node_groups("master", "infra")),
    Rule("inventory.node_groups", "fail", "more than once", node_groups("master", "infra", "infra"), node_groups("master", "infra", "compute")),
    Rule("inventory.unschedulable_master", "fail", "m2", on("m2", "openshift_schedulable=false"), on("n1", "openshift_schedulable=false")),
    Rule("inventory.no_infra_node", "fail", "ServiceMonitor", ("config-infra", "config-compute"), ("config-infra", "config-all-in-one")),
    Rule("inventory.same_machine", "fail", "10.0.0.21", on("i1", "ansible_host=10.0.0.21") + "\n" + on("n1", "ansible_host=10.0.0.21"), on("i1", "ansible_host=10.0.0.21") + "\n" + on("n1", "ansible_host=10.0.0.21 ansible_port=2222")),
    Rule("inventory.balancer_on_master", "fail", "also a master", "[lb]\nproxy ansible_host=m1.example.com", "[lb]\nproxy ansible_host=i1.example.com"),
    Rule("inventory.package_version", "fail", "quotes", "openshift_pkg_version=-3.10", "openshift_pkg_version=-3.10.0", "3.10"),
    Rule("inventory.registry_login", "fail", "placeholder", "oreg_url=registry.redhat.io/a\noreg_auth_user=me\noreg_auth_password=<password>", "oreg_url=registry.redhat.io/a\noreg_auth_user=me\noreg_auth_password=<a>b"),
    Rule("inventory.misread", "warn", "osm_default_node_selector has no =", "osm_default_node_selector: role=app", "osm_default_node_selector = role=app"),
    Rule("inventory.no_infra_node", "warn", "router", "template_service_broker_install=false", "openshift_hosted_infra_selector=", "3.9"),
    Rule("inventory.no_infra_node", "fail", "region=infra", "", on("i1", "openshift_node_labels=\"{'region': 'infra'}\""), "3.9"),
    Rule("inventory.no_compute_node", "warn", "Pending", ("config-compute", "config-infra"), ("config-compute", "config-all-in-one")),
    Rule("inventory.no_compute_node", "warn", "zone=a", f"{INFRA_ONLY}, zone=a", f"{INFRA_ONLY}, node-role.kubernetes.io/infra=true"),
    Rule("inventory.balancer_on_master", "fail", "8443", "[lb]\nm1.example.com", "[lb]\ni1.example.com"),
    Rule("inventory.balancer_bypassed", "warn", "never used", ("=lb.", "=m1."), ("=lb.", "=api.")),
    Rule("inventory.cluster_name", "fail", "must be set", (CLUSTER_NAME, ""), (CLUSTER_NAME, f"[all:vars]\n{CLUSTER_NAME}")),
    Rule("inventory.cluster_name", "fail", "only some hosts", (CLUSTER_NAME, f"[masters:vars]\n{CLUSTER_NAME}"), ""),
    Rule("inventory.cluster_method", "fail", "native", "", "openshift_master_cluster_method=native", "1.2"),
    Rule("inventory.port_number", "fail", "https", "openshift_master_api_port=https", 'openshift_master_api_port="8443"'),
    Rule("inventory.api_port", "fail", "lb.example.com", "[masters:vars]\n" + API_443, API_443),
    Rule("inventory.api_port", "fail", "console", "openshift_master_console_port=443", API_443 + "openshift_master_console_port=443"),
    Rule("inventory.port_clash", "fail", "router", API_443 + "[lb]\ni1.example.com", "[lb]\ni1.example.com"),
    Rule("inventory.nfs_storage", "fail", "unsupported", "openshift_metrics_storage_kind=nfs", ON_NFS + "openshift_metrics_storage_kind=hostpath"),
    Rule("inventory.nfs_server", "fail", "nfs group", ON_NFS, ON_NFS + "openshift_hosted_registry_storage_host=filer"),
    Rule("inventory.dynamic_storage", "fail", "dynamic", "openshift_metrics_storage_kind=dynamic", "openshift_metrics_storage_kind=dynamic\nopenshift_cloudprovider_kind=gce"),
    Rule("inventory.gluster_registry", "fail", "no GlusterFS", ON_GLUSTER, ON_GLUSTER + "[glusterfs]\nn1.example.com"),
    Rule("inventory.gluster_nodes", "fail", "three", GLUSTER + "m[1:2].example.com", GLUSTER + "m[1:3].example.com"),
    Rule("inventory.gluster_nodes", "fail", "not nodes", GLUSTER + "g[1:3]", GLUSTER + "g[1:3]\n[nodes]\ng[1:3]"),
    Rule("inventory.gluster_devices", "fail", "glusterfs_devices", GLUSTER + "g1", GLUSTER + f"g1 {DISKS}"),
    Rule("inventory.network_plugin", "fail", "unless it is set", "openshift_use_calico=true", "openshift_use_calico=true\nopenshift_use_openshift_sdn=false"),
    Rule("inventory.cloud_provider", "fail", "openshift_clusterid", "openshift_cloudprovider_kind=aws", "openshift_cloudprovider_kind=aws\nopenshift_clusterid=a"),
    Rule("inventory.service_broker", "fail", "exclusive", "ansible_service_broker_remove=true", "ansible_service_broker_remove=true\nansible_service_broker_install=false"),
    Rule("inventory.dropped_feature", "fail", "monitoring", "openshift_hosted_prometheus_deploy=true", "openshift_hosted_prometheus_deploy=false"),
    Rule("inventory.dropped_feature", "fail", "dnsmasq", "openshift_use_dnsmasq=false", "openshift_use_dnsmasq=true", "3.9"),
    Rule("inventory.disable_check", "warn", "disk_availability?", "openshift_disable_check=disk_availabilty", "openshift_disable_check=disk_availability, docker_storage"),
    Rule("inventory.disable_check", "warn", "docker_storage?", "openshift_disable_check=docker_storage_driver", "openshift_disable_check=docker_storage,docker_storage_driver,ours"),
    Rule("inventory.invalid_name", "unknown", "environment", "openshift_master_default_subdomain={{ lookup('env', 'NOT_SET_HERE') }}.nip.io", "openshift_master_default_subdomain={{ lookup('env', 'NOT_SET_HERE') | default('a', true) }}.nip.io"),
    Rule("inventory.embedded_address", "unknown", "only by name", "openshift_master_default_subdomain=10.0.0.6.nip.io", on("i1", "ansible_host=10.0.0.6") + "\n[OSEv3:vars]\nopenshift_master_default_subdomain=10.0.0.6.nip.io"),
    Rule("inventory.same_machine", "unknown", "ansible_host", on("n1", "ansible_host={{ansible_default_ipv4.address}}"), on("n1", "ansible_host=10.0.0.22")),
    Rule("inventory.variable_scope", "warn", "every node", "[masters:vars]\noreg_url=r/x", "[nodes:vars]\noreg_url=r/x"),
    Rule("inventory.identity_providers", "fail", "did you mean", providers("'kind': 'HTPasswordIdentityProvider'").replace("HTPassword", "HtpasswdPassword"), providers(HTPASSWD)),
    Rule("inventory.htpasswd_file", "fail", "filename", providers(f"{HTPASSWD}, 'filename': 'f'"), providers(HTPASSWD)),
    Rule("inventory.htpasswd_file", "fail", "'file'", providers(f"{HTPASSWD}, 'file': 'f'"), providers(f"{HTPASSWD}, 'file': 'f'") + "\nopenshift_master_manage_htpasswd=true"),
    Rule("inventory.session_secrets", "fail", "16, 24 or 32", secrets([KEY], [KEY[:20]]), secrets([KEY], [KEY[:24]])),
    Rule("inventory.session_secrets", "fail", "equal length", secrets([KEY, KEY], [KEY]), secrets([KEY, KEY], [KEY, KEY])),
    Rule("inventory.named_certificates", "fail", "cafile", named_certificate("public.example.com", ""), named_certificate("public.example.com")),
    Rule("inventory.named_certificates", "warn", "unknown authority", named_certificate("*.example.com"), named_certificate("*.apps.example.com")),
    Rule("inventory.custom_ca", "fail", "2 certificates", CA % "chain.pem", CA % "one.pem"),
    Rule("inventory.registry_login", "fail", "oreg_auth_password", ("=origin", "=openshift-enterprise"), ("=origin", "=openshift-enterprise\noreg_url=mirror/x")),
    Rule("inventory.registry_whitelist", "fail", "quay.io", WHITELIST + "openshift_logging_image_prefix=quay.io/a", WHITELIST + "openshift_logging_image_prefix=r.example.com:5000/a"),
    Rule("address.cluster_networks", "fail", "overlap", "openshift_portal_net=10.131.0.0/16", "openshift_portal_net=10.132.0.0/16"),
    Rule("address.cluster_networks", "fail", "not a valid CIDR", "openshift_portal_net=172.30.0.0", "openshift_portal_net=172.30.0.0/24"),
    Rule("address.pod_network_size", "fail", "room for 4", "osm_cluster_network_cidr=10.128.0.0/21", "osm_cluster_network_cidr=10.128.0.0/20"),
    Rule("address.host_in_cluster_network", "fail", "10.131.255.9", on("n1", "ansible_host=10.131.255.9"), on("n1", "ansible_host=10.132.0.9")),
]
# fmt: on
