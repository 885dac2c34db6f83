"""The inventory's patch, applied by the real patch."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.rules.sites import edited, of_hosts, of_inventory
from tests.support.inventories import HEALTHY
from tests.support.reporting import texts, write
from tests.support.saved import replayed

OUT = Path("out")
SLIP = ("deployment_type", "deployment_typ")
NO_NAME = ("openshift_master_cluster_hostname=lb.example.com\n", "")


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    if not shutil.which("patch"):
        pytest.skip("needs patch")
    monkeypatch.chdir(tmp_path)


def apply_patch(folder=OUT):
    """By the command in the README."""
    command = re.search(r"(?m)^patch .*", (folder / "fixes/README.md").read_text())[0]
    return subprocess.run(command, shell=True, cwd=folder / "fixes", capture_output=True, text=True, check=False)


def faults(evidence):
    return {finding.id for finding in replayed(evidence).findings if finding.is_fault}


MENDED = [
    ("inventory.misspelt_variable", SLIP, "3.11.570"),
    (
        "inventory.misspelt_variable",
        ("i1.example.com openshift_node_group", "i1.example.com openshift_node_grop"),
        "3.11.570",
    ),
    ("inventory.undefined_group", ("[OSEv3:vars]", "[OSOv3:vars]"), "3.11.570"),
    ("inventory.undefined_group", ("\nmasters\n", "\nmaster\n"), "3.11.570"),
    ("inventory.misspelt_group", ("masters", "master"), "3.11.570"),
    ("inventory.parent_group", ("OSEv3", "OSOv3"), "3.11.570"),
    ("inventory.parent_group", ("\nlb\n", "\n"), "3.11.570"),
    ("inventory.removed_variable", "openshift_hostname=x", "3.11.570"),
    ("inventory.removed_variable", ("-compute", "-compute openshift_hostname='n1' ansible_user=root"), "3.11.570"),
    ("inventory.name_override", ("-compute", "-compute openshift_kubelet_name_override=n1"), "3.11.570"),
    ("inventory.unschedulable_master", ("config-master", "config-master openshift_schedulable=false"), "3.11.570"),
    ("inventory.release", "openshift_release=3.10", "3.10.50"),
    ("inventory.package_version", "openshift_pkg_version=3.11.0", "3.11.570"),
    ("inventory.deployment_type", ("=origin", "=orign"), "3.11.570"),
    ("inventory.node_group_name", ("config-compute", "config-compte"), "3.11.570"),
    ("inventory.cluster_name", NO_NAME, "3.11.570"),
    ("inventory.balancer_bypassed", ("hostname=lb", "hostname=m1"), "3.11.570"),
    ("inventory.cluster_method", "", "3.7"),
]
FORMS = {"as it is": str, "CRLF": lambda text: text.replace("\n", "\r\n"), "no last line end": str.rstrip}


@pytest.mark.parametrize(
    ("check_id", "edit", "version", "form"),
    [(*row, form) for number, row in enumerate(MENDED) for form in FORMS if form == "as it is" or number in (0, 7, 15)],
)
def test_patch_mends_the_fault_and_makes_no_other(check_id, edit, version, form):
    evidence = of_inventory(FORMS[form](edited(edit)), version)
    before = faults(evidence)
    write(OUT, evidence)
    assert check_id in before
    assert not re.search(r"(?m)^ ", (OUT / "fixes/inventory.patch").read_text())
    assert apply_patch().returncode == 0
    assert faults(of_inventory(version=version)) <= before - {check_id}


def test_several_edits_in_one_file():
    text = edited(SLIP).replace(*NO_NAME).replace("[OSEv3:vars]\n", "[OSEv3:vars]\nopenshift_hostname=x\n")
    write(OUT, of_inventory(text.replace("\nlb\n", "\n")))
    assert apply_patch().returncode == 0
    assert faults(of_inventory()) == set()


def test_etcd_address_for_one_host_of_a_range():
    two = {"addresses": ("10.0.2.15", "10.0.0.12")}
    write(OUT, of_hosts(m2=two))
    assert apply_patch().returncode == 0
    inventory = of_inventory()["inventory"]
    assert [(s["hosts"], s["value"]) for s in inventory["settings"] if s["name"] == "etcd_ip"] == [
        (["m2.example.com"], "10.0.0.12")
    ]
    assert inventory["groups"]["masters"] == [f"m{number}.example.com" for number in (1, 2, 3)]


def test_yaml_in_a_folder_with_spaces_outside_the_current_one(tmp_path, monkeypatch):
    site = tmp_path / 'my "site"'
    (site / "group_vars").mkdir(parents=True)
    variables = "openshift_deployment_typ: origin\nopenshift_hostname: 'x'\noreg_auth_password: hunter2\n"
    (site / "group_vars/OSEv3.yml").write_text(variables)
    (tmp_path / "elsewhere").mkdir()
    monkeypatch.chdir(tmp_path / "elsewhere")
    write(OUT, of_inventory(edited(("openshift_deployment_type=origin", "")), name=str(site / "hosts")))
    assert apply_patch().returncode == 0
    assert (site / "group_vars/OSEv3.yml").read_text() == (
        "openshift_deployment_type: origin\noreg_auth_password: hunter2\n"
    )


@pytest.mark.parametrize(
    "edit",
    [
        "oreg_auth_pasword=hunter2",
        ("-compute", "-compute openshift_hostname=n1 ansible_ssh_pass=hunter2"),
        ("-compute", "-compute openshift_hostname=n1 my_own='a hunter2'"),
        ("-compute", "-compute openshift_hostname=n1 # root has hunter2"),
        "oreg_ur=user:hunter2@registry.example.com/a",
        "openshift_deployment_typ=origin oreg_auth_password=hunter2",
        "openshift_master_identity_provider=[{'name': 'l', 'bindPassword': 'hunter2'}]",
        "openshift_master_session_auth_secret=['hunter2']",
    ],
)
def test_line_with_a_secret_gets_instructions(edit):
    text = edited(edit).replace("openshift_deployment_type=origin\n", "")
    write(OUT, of_inventory(text))
    assert re.search(
        r"In hosts, line \d+: (rename|delete) .* may contain a secret", (OUT / "fixes/README.md").read_text()
    )
    assert [name for name, text in texts(OUT).items() if "hunter2" in text] == []


@pytest.mark.parametrize(
    ("text", "reason"), [(None, "not on this machine"), (f"\n{HEALTHY}", "has changed"), ("", "has changed")]
)
def test_file_that_is_gone_or_changed_gets_instructions(text, reason):
    evidence = of_inventory(edited(SLIP))
    Path("hosts").unlink() if text is None else Path("hosts").write_text(text)
    write(OUT, evidence)
    assert not (OUT / "fixes/inventory.patch").exists()
    assert re.search(f"rename openshift_deployment_typ to .*{reason}", (OUT / "fixes/README.md").read_text())


def test_no_value_is_guessed():
    write(OUT, of_inventory(edited(("=origin", "=okd"))))
    assert not (OUT / "fixes/inventory.patch").exists()


def test_renamed_variable_keeps_its_value():
    write(OUT, of_inventory(edited("openshift_hosted_metrics_storage_kind=dynamic")))
    assert apply_patch().returncode == 0
    settings = {each["name"]: each["value"] for each in of_inventory()["inventory"]["settings"]}
    assert settings["openshift_metrics_storage_kind"] == "dynamic"
    assert "openshift_hosted_metrics_storage_kind" not in settings
