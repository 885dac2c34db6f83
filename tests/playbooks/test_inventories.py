"""Inventories in every form that Ansible takes, and what must not leak from them."""

import json

import pytest

from tests.support.ansible_run import BIN, names
from tests.support.inventories import BROKEN, HEALTHY

YAML = """\
OSEv3:
  vars:
    openshift_deployment_type: origin
    openshift_release: 3.10
  children:
    masters: {hosts: {m1: }}
    etcd: {hosts: {m1: }}
    nodes:
      hosts:
        m1: {openshift_node_group_name: node-config-all-in-one}
"""
SECRETS = """\
ansible_ssh_pass=secret-a
oreg_auth_user=me
oreg_auth_password=secret-b
oreg_url=me:secret-c@registry.example.com/${component}
openshift_http_proxy=http://me:secret-d@proxy.example.com:3128
openshift_master_htpasswd_users={'admin': 'secret-e'}
openshift_master_identity_providers=[{'name': 'x', 'kind': 'LDAPPasswordIdentityProvider', 'bindPassword': 'secret-f'}]
openshift_master_session_auth_secrets=['secret-g']
openshift_master_audit_config={'token': 'secret-h}
oreg_auth_pasword=secret-i
"""


def location(finding):
    return finding["evidence"][0]["file"], finding["evidence"][0]["line"]


def test_yaml_inventory(offline):
    run = offline("-i", "hosts.yml", files={"hosts.yml": YAML})
    assert location(run.only("inventory.release", "fail")) == ("hosts.yml", 4)
    assert run.report["version"] == "3.10"


def test_directory_with_group_vars_and_host_vars(offline):
    files = {
        "site/hosts": HEALTHY,
        "site/group_vars/OSEv3.yml": "kind: origin\nopenshift_deployment_type: '{{ kind }}'\n",
        "site/host_vars/n1.example.com.yml": "# one host differs\nopenshift_deployment_type: okd\n",
    }
    found = offline("-i", "site", files=files).only("inventory.deployment_type", "fail")
    assert (found["hosts"], location(found)) == (["n1.example.com"], ("site/host_vars/n1.example.com.yml", 2))


def test_extra_variable_wins(offline):
    assert offline("-i", "hosts", "-e", "openshift_deployment_type=origin", files={"hosts": BROKEN}).status == 0


def test_vaulted_file_and_value(offline, execute, tmp_path):
    (tmp_path / "password").write_text("open sesame\n")
    (tmp_path / "hosts").write_text(BROKEN)
    vault = [BIN / "ansible-vault"]
    execute([*vault, "encrypt", "--vault-password-file", "password", "hosts"])
    run = offline("-i", "hosts", "--vault-password-file", "password")
    assert run.ids("fail") == {"inventory.deployment_type"}
    assert names(offline("-i", "hosts").only("inventory.syntax", "fail"), "encrypted")

    value = execute([*vault, "encrypt_string", "--vault-password-file", "password", "okd"]).stdout
    files = {"hosts": HEALTHY, "group_vars/OSEv3.yml": f"openshift_deployment_type: {value}"}
    assert "inventory.deployment_type" in offline("-i", "hosts", files=files).ids("unknown")
    assert "inventory.deployment_type" in offline("-i", "hosts", "--vault-password-file", "password").ids("fail")


def test_inventory_that_ansible_refuses_is_judged_by_path(offline):
    run = offline(files={"hosts": HEALTHY.replace("[etcd]", "[etcd hosts]")}, inventory="hosts", offline=False)
    assert location(run.only("inventory.syntax", "fail")) == ("hosts", 10)
    assert run.ids("fail") == {"inventory.syntax", "inventory.undefined_group"}
    assert "inventory.no_masters" in run.ids("unknown")


def test_dynamic_inventory(offline, tmp_path):
    groups = {name: ["m1"] for name in ("masters", "etcd", "nodes")} | {"_meta": {"hostvars": {"m1": {}}}}
    (tmp_path / "script").write_text(f"#!/bin/sh\necho '{json.dumps(groups)}'\n")
    (tmp_path / "script").chmod(0o755)
    assert offline("-i", "script", version="3.11").ids("fail") == {
        "inventory.deployment_type",
        "inventory.node_group_name",
    }


@pytest.mark.parametrize(
    "line", ["ansible_become=true", "ansible_connection=local", "ansible_become_password={{ from_a_prompt }}"]
)
def test_connection_settings_do_not_disturb_an_offline_run(offline, line):
    run = offline("-i", "hosts", files={"hosts": f"{HEALTHY}[all:vars]\n{line}\n"})
    assert (run.status, run.ids("fail")) == (0, set())


def test_no_secret_reaches_the_output_or_the_report(offline):
    command = ["ansible-playbook", "-e", "password=secret-j", "deploy_cluster.yml"]
    files = {"hosts": HEALTHY + SECRETS + f"shiftready_installer_command={json.dumps(command)}\n"}
    run = offline("-i", "hosts", "-vvv", files=files)
    assert {"inventory.identity_providers", "inventory.session_secrets", "inventory.malformed_value"} <= run.ids("fail")
    assert "secret-" not in run.output + json.dumps(run.report)


def test_text_stays_text(offline):
    files = {"hosts": HEALTHY, "group_vars/OSEv3.yml": 'openshift_deployment_type: !unsafe "{{ 7*7 }}\\e[2J"\n'}
    run = offline("-i", "hosts", files=files)
    assert run.only("inventory.deployment_type", "fail")["message"].startswith('"{{ 7*7 }}\x1b[2J"')
    assert "{{ 7*7 }}\\x1b[2J" in run.output
    assert "\x1b" not in run.output


def test_lookup_that_runs_a_program_is_not_run(offline, tmp_path):
    run = offline("-i", "hosts", files={"hosts": HEALTHY + "openshift_release={{ lookup('pipe', 'touch ran') }}\n"})
    assert "inventory.release" in run.ids("unknown")
    assert not (tmp_path / "ran").exists()


def test_ansibles_warnings_about_a_named_inventory_quote_no_line(offline):
    files = {
        "hosts": f"{HEALTHY}[OSEv3:vars]\nansible_ssh_pass=secret-a\ntags=reserved\n",
        "group_vars/OSEv3.yml": "oreg_auth_password: secret-b\noreg_auth_password: secret-c\n",
    }
    run = offline(files=files, inventory="hosts")
    assert "duplicate" in run.output
    assert "secret-" not in run.output
    assert run.ids("pass")
