"""How the variables of a play become options, and what it takes to add one."""

import json
import shutil
import sys
import textwrap

import pytest
import yaml
from ansible.parsing.vault import VaultLib, VaultSecret

from tests.support.ansible_run import BIN, ROOT, run_playbook
from tests.support.site4 import FILES, NODES, OPTIONS

ROW = """\
    ticket: str = _option("none", "The `ticket` of the change.", modules=("check_dns",), version_added="9.0.0")
"""
USE = """    show("", f"Ticket: {options.ticket}")\n"""


def insert_before(path, start, text):
    before, found, after = path.read_text().partition(start)
    assert found
    path.write_text(before + text + found + after)


def vaulted(name, value, password=b"password"):
    secret = VaultLib([("default", VaultSecret(password))]).encrypt(value).decode()
    return f"{name}: !vault |\n{textwrap.indent(secret, '  ')}"


def test_a_new_option_needs_a_row_and_the_place_that_uses_it(execute, tmp_path):
    copy = tmp_path / "ansible_collections/shiftready/openshift"
    for folder in ("plugins", "roles", "playbooks", "meta", "scripts", "docs"):
        shutil.copytree(ROOT / folder, copy / folder)
    insert_before(copy / "plugins/plugin_utils/options.py", "    anonymize: bool", ROW)
    insert_before(copy / "plugins/plugin_utils/jobs/report.py", "    remarks = write_outputs", USE)

    def in_copy(argv):
        return execute(["env", f"PYTHONPATH={tmp_path}", f"ANSIBLE_COLLECTIONS_PATH={tmp_path}", *argv])

    assert in_copy([sys.executable, copy / "scripts/options.py"]).stderr == ""
    assert "| `ticket` | `none` | all | The `ticket` of the change. |" in (copy / "docs/variables.md").read_text()
    assert "shiftready_ticket: none" in (copy / "roles/install/defaults/main.yml").read_text()
    spec = yaml.safe_load((copy / "roles/diagnose/meta/argument_specs.yml").read_text())["argument_specs"]["main"]
    page = json.loads(in_copy([BIN / "ansible-doc", "--json", "shiftready.openshift.check_dns"]).stdout)
    in_module = page["shiftready.openshift.check_dns"]["doc"]["options"]["ticket"]
    documented = {
        "description": "The C(ticket) of the change.",
        "type": "str",
        "default": "none",
        "version_added": "9.0.0",
    }
    assert in_module.pop("version_added_collection") == "shiftready.openshift"
    assert spec["options"]["shiftready_ticket"] == in_module == documented

    site = {"cluster_domain": "ocp.example.test", "offline": True}
    assert "Ticket: CHG-7" in run_playbook(in_copy, tmp_path, ticket="CHG-7", **site).output
    assert "did you mean shiftready_ticket?" in run_playbook(in_copy, tmp_path, tickett="CHG-7", **site).output


def test_omitted_vaulted_and_templated_values(offline):
    nodes = [{**node, "cpus": "{{ absent | default(omit) }}"} for node in NODES]
    variables = {"shiftready_nodes": nodes, "shiftready_version": "{{ omit }}", "shiftready_install_dir": "{{ dir }}"}
    text = yaml.safe_dump({**variables, "dir": "install"}) + vaulted("shiftready_lb_config", "haproxy.cfg")
    run = offline(
        "-e", "@vars.yml", "--vault-password-file", "key", files={**FILES, "vars.yml": text, "key": "password"}
    )
    assert (run.status, run.ids("fail", "warn")) == (0, set()), run.output
    assert {"lb.listener", "install_config.file"} <= run.ids("pass")


def test_a_variable_that_cannot_be_evaluated_is_named(offline):
    run = offline(files=FILES, **{**OPTIONS, "lb_config": "{{ absent }}"})
    assert (run.status, "shiftready_lb_config cannot be evaluated" in run.output) == (2, True), run.output
    assert "'absent' is undefined" in run.output


def test_install_evaluates_a_variable_of_diagnose_after_the_installer(offline, tmp_path):
    script = f"cp {ROOT}/examples/failed-install/master0-console.txt late.txt; exit 1"
    logs = f"{{{{ query('ansible.builtin.fileglob', '{tmp_path}/late.txt') | first }}}}"
    run = offline(
        files=FILES,
        playbook="shiftready.openshift.install",
        **OPTIONS,
        installer_command=["sh", "-c", script],
        logs=logs,
    )
    assert run.findings[0]["id"] == "dns.missing_record", run.output


@pytest.mark.parametrize("role", ["preflight", "diagnose", "postflight", "install"])
def test_tasks_on_the_controller_need_no_password_of_the_hosts(offline, role):
    names = ("ansible_password", "ansible_ssh_pass", "ansible_become_pass", "ansible_become_password")
    closed = "ansible_become: true\n" + "".join(vaulted(name, "secret") for name in names)
    files = {**FILES, "hosts": "helper\n", "group_vars/all.yml": closed}
    options = {**OPTIONS, "fail_on": "never", "installer_command": "true wait-for bootstrap-complete"}
    run = offline("-i", "hosts", files=files, playbook=f"shiftready.openshift.{role}", **options)
    assert (run.status, bool(run.report)) == (0, True), run.output
