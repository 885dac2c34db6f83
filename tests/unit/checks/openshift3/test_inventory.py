import pytest
from ansible_collections.shiftready.openshift.plugins.plugin_utils.evidence.document import Evidence

from tests.rules.inventory_rules import (
    CA,
    HTPASSWD,
    KEY,
    RULES,
    WHITELIST,
    named_certificate,
    node_groups,
    on,
    providers,
    secrets,
)
from tests.support.ansible_run import names
from tests.support.inventories import HEALTHY
from tests.support.judging import assert_fires, assert_quiet, judged
from tests.support.saved import as_saved

each_rule = pytest.mark.parametrize("rule", RULES, ids=lambda rule: f"{rule.id}-{rule.word}")


@pytest.fixture
def check(read_inventory, tmp_path):
    for name, count in (("one.pem", 1), ("chain.pem", 2)):
        (tmp_path / name).write_text("-----BEGIN CERTIFICATE-----\n-----END CERTIFICATE-----\n" * count)

    def run(edit, version="3.11.570", saved_as=lambda text: text):
        assert isinstance(edit, str) or edit[0] in HEALTHY
        text = f"{HEALTHY}{edit}\n" if isinstance(edit, str) else HEALTHY.replace(*edit)
        return judged(as_saved(Evidence(inventory=read_inventory(saved_as(text)), version=version, offline=True)))

    return run


@each_rule
def test_fires(check, rule):
    assert_fires(check(rule.fault, rule.version), rule.id, rule.status, rule.word)


@each_rule
def test_stays_quiet_on_a_look_alike(check, rule):
    assert_quiet(check(rule.healthy, rule.version), rule.id)


@each_rule
def test_windows_line_ends_change_nothing(check, rule):
    saved = check(rule.fault, rule.version, lambda text: text.replace("\n", "\r\n"))
    assert saved.findings == check(rule.fault, rule.version).findings


def test_healthy_inventory(check):
    assert check("").ids("fail", "warn") == set()


@pytest.mark.parametrize(("encoding", "cause"), [("utf-8-sig", "byte order mark"), ("utf-16", "UTF-16")])
def test_encoding_that_ansible_misreads_is_named(check, encoding, cause):
    assert_fires(check("", saved_as=lambda text: text.encode(encoding)), "inventory.syntax", "fail", cause)


def test_slip_that_explains_a_failure_comes_first(check):
    cause, effect = check(("deployment_type", "deployment_typ")).with_status("fail")
    assert (cause["id"], effect["caused_by"]) == ("inventory.misspelt_variable", cause["id"])


@pytest.mark.parametrize(
    ("edit", "version"),
    [("openshift_release=3.10", "3.10"), ("openshift_image_tag=v3.9.0", "3.9"), ("", "3.10 to 3.11")],
)
def test_version_is_worked_out(check, edit, version):
    run = check(edit, None)
    assert run.report["version"] == version
    assert ("installer.version" in run.ids("unknown")) == (not edit)


@pytest.mark.parametrize("joint", [" ", ", ", ";"])
def test_password_joined_to_a_kept_value_is_cut_off(read_inventory, joint):
    inventory = read_inventory(f"{HEALTHY}oreg_url=registry.test/a{joint}oreg_auth_password=hunter2\n")
    assert "registry.test/a" in str(inventory)
    assert "hunter2" not in str(inventory)


@pytest.mark.parametrize(
    ("check_id", "edit"),
    [
        ("address.pod_network_size", "openshift_use_calico=true\nopenshift_use_openshift_sdn=false"),
        *(
            (f"inventory.{name}", "")
            for name in ("embedded_address", "release", "custom_ca", "identity_providers", "nfs_server")
        ),
        ("address.host_in_cluster_network", ""),
    ],
)
def test_with_nothing_to_judge_a_check_is_left_out(check, check_id, edit):
    assert_quiet(check(edit), check_id, left_out=True)


@pytest.mark.parametrize(
    ("check_id", "status", "edit", "words"),
    [
        ("inventory.syntax", "fail", "openshift_release: v3.11\noreg_url: a", ["openshift_release", "oreg_url"]),
        ("inventory.misread", "fail", "[nodes]\nopenshift_release=3.11\noreg_url=a", ["openshift_release", "oreg_url"]),
        (
            "inventory.removed_variable",
            "fail",
            "openshift_hosted_metrics_deploy=true\nopenshift_hostname=a",
            ["openshift_metrics_install_metrics", "hostnamectl"],
        ),
        ("inventory.trailing_comment", "warn", "oreg_url=a # b\nopenshift_image_tag=v3.11 # c", ["oreg_url", "_tag"]),
        ("inventory.undefined_variable", "fail", "oreg_url={{ x }}/a\noreg_auth_user={{ x }}", ["oreg_url", "_user"]),
    ],
)
def test_one_fault_on_many_lines_is_one_finding(check, check_id, status, edit, words):
    assert names(check(edit).only(check_id, status), *words)


SKIP = "[OSEv3:vars]\nskip_sanity_checks=true\n"
ONLY_SANITY_CHECKS_REFUSE = [
    ("removed_variable", "oreg_url_node=r/x"),
    ("release", "openshift_release=3.11.1.2"),
    ("image_tag", "openshift_image_tag=ours-3.11"),
    ("network_plugin", "openshift_use_calico=true"),
    ("invalid_name", f"openshift_public_hostname={'a' * 64}"),
    ("nfs_storage", "openshift_metrics_storage_kind=nfs"),
    ("htpasswd_file", providers(f"{HTPASSWD}, 'filename': 'f'")),
    ("session_secrets", secrets([KEY[:20]], [KEY])),
    ("malformed_value", "openshift_master_audit_config={'enabled': true}"),
    ("registry_login", "oreg_url=registry.redhat.io/a"),
    ("registry_whitelist", f"{WHITELIST}openshift_logging_image_prefix=quay.io/a"),
    ("node_groups", node_groups("master", "infra", "compute", "compute")),
    ("custom_ca", CA % "chain.pem"),
]


@pytest.mark.parametrize(("name", "edit"), ONLY_SANITY_CHECKS_REFUSE, ids=dict(ONLY_SANITY_CHECKS_REFUSE))
def test_skipped_sanity_checks_refuse_nothing(check, name, edit):
    assert f"inventory.{name}" in check(edit).ids("fail")
    assert names(check(SKIP + edit).only(f"inventory.{name}", "warn"), "skip_sanity_checks")


@pytest.mark.parametrize(
    ("name", "edit"),
    [
        ("service_broker", "ansible_service_broker_remove=true"),
        ("version_mismatch", "openshift_release=3.11\nopenshift_image_tag=v3.10.0"),
        ("release", "openshift_release=latest"),
        ("named_certificates", named_certificate("public.example.com", "")),
        ("node_group_name", "[nodes]\nn2"),
    ],
)
def test_what_stops_the_installer_elsewhere_still_fails(check, name, edit):
    assert f"inventory.{name}" in check(SKIP + edit).ids("fail")


@pytest.mark.parametrize(
    ("switch", "version", "status"),
    [
        ("skip_sanity_checks=False", "3.11", "fail"),
        ("skip_sanity_checks=false", "3.11", "warn"),  # text, which the installer takes for true
        (on("m1", "skip_sanity_checks=true"), "3.11", "warn"),
        (on("m2", "skip_sanity_checks=true"), "3.11", "fail"),
        ("skip_sanity_checks=true", "3.7", "fail"),
    ],
)
def test_sanity_checks_are_skipped_as_the_installer_does_it(check, switch, version, status):
    assert "inventory.network_plugin" in check(f"openshift_use_flannel=true\n{switch}", version).ids(status)


def test_file_that_ansible_skips_explains_a_missing_variable(check, tmp_path):
    (tmp_path / "group_vars").mkdir()
    (tmp_path / "group_vars/OSEv3.YML").write_text("openshift_deployment_type: origin\n")
    run = check(("openshift_deployment_type=origin", ""))
    assert run.only("inventory.deployment_type", "fail")["caused_by"] == "inventory.misread"


NO_CLUSTER_NAME = "openshift_master_cluster_hostname=lb.example.com"


@pytest.mark.parametrize(
    ("version", "cluster_name", "removed", "removed_in_3_11"),
    [
        ("3.9", "warn", None, None),
        ("3.10", "warn", "fail", None),
        ("3.10.105", "warn", "warn", None),
        ("3.10.106", "warn", "fail", None),
        ("3.11", "warn", "fail", "fail"),
        ("3.11.73", "warn", "warn", "warn"),
        ("3.11.74", "warn", "fail", "fail"),
        ("3.11.154", "warn", "fail", "fail"),
        ("3.11.155", "fail", "fail", "fail"),
        (None, "warn", "fail", "warn"),  # 3.10 or 3.11, by the node groups
    ],
)
def test_status_follows_the_installer_as_the_manual_says(check, version, cluster_name, removed, removed_in_3_11):
    def status(check_id, variables):
        faults = check((NO_CLUSTER_NAME, variables), version).with_status("fail", "warn")
        return next((finding["status"] for finding in faults if finding["id"] == f"inventory.{check_id}"), None)

    skip = "skip_sanity_checks=true"
    assert (status("cluster_name", ""), status("cluster_name", skip)) == (cluster_name, cluster_name)
    assert status("removed_variable", "openshift_cockpit_deployer_prefix=x") == removed
    assert status("removed_variable", f"openshift_cockpit_deployer_prefix=x\n{skip}") == (removed and "warn")
    assert status("removed_variable", "oreg_url_node=r/x") == removed_in_3_11


def test_older_installers_take_a_cluster_name_that_only_the_masters_have(check):
    assert_quiet(check((NO_CLUSTER_NAME, f"[masters:vars]\n{NO_CLUSTER_NAME}"), "3.11.154"), "inventory.cluster_name")
