"""The action groups reach a play's own tasks, and no default of a play reaches the tasks of the roles."""

import yaml
from ansible_collections.shiftready.openshift.plugins.plugin_utils.ansible_adapter.module_action import module_spec
from ansible_collections.shiftready.openshift.plugins.plugin_utils.options import OPTIONS

from tests.support.ansible_run import ROOT
from tests.support.site4 import generated, planned

GROUPS = yaml.safe_load((ROOT / "meta/runtime.yml").read_text())["action_groups"]
PUBLIC = {module for option in OPTIONS.values() for module in option.modules}
SHARED = {"fail_on", "skip", "waivers", "version", "evidence"}
OF_A_SITE = {"install_dir", "cluster_domain", "nodes", "lb_config", "dns_files", "boot_files", "nameservers", "offline"}

PLAY = """
- hosts: localhost
  gather_facts: false
  module_defaults:
    group/shiftready.openshift.checks: {fail_on: never, version: "4.16", skip: "{{ skipped }}"}
    group/shiftready.openshift.site: {install_dir: install, lb_config: absent.cfg, offline: true}
    shiftready.openshift.check_dns: {names: [{address: no name}]}
    shiftready.openshift.diagnose: {fail_on: fail}
  vars:
    skipped: []
  tasks:
    - shiftready.openshift.check_load_balancer:
      register: tolerated
    - shiftready.openshift.check_load_balancer: {fail_on: fail}
      register: strict
      ignore_errors: true
    - set_fact: {skipped: [lb]}
    - shiftready.openshift.check_load_balancer:
      register: quiet
    - assert:
        that:
          - tolerated | shiftready.openshift.select_findings('[].id', status='fail') == ['lb.file']
          - strict is failed and strict.findings == tolerated.findings
          - quiet | shiftready.openshift.select_findings(status='fail') == []

    - include_role: {name: shiftready.openshift.diagnose}
      vars:
        shiftready_output: "dial tcp: lookup api.ocp.example.com on 192.0.2.5:53: no such host"
    - assert: {that: shiftready_diagnosis.findings.0.status == 'fail'}

    - import_role: {name: shiftready.openshift.preflight}
      vars: {shiftready_install_dir: install, shiftready_lb_config: absent.cfg}
    - debug: {msg: PAST THE GATE}
"""


def takers(options):
    return sorted(module for module in PUBLIC if options <= module_spec(module).keys())


def test_groups_hold_every_module_that_takes_their_options():
    assert {"checks": takers(SHARED), "site": takers(SHARED | OF_A_SITE)} == GROUPS


def test_roles_reset_every_group_and_module():
    (task,) = yaml.safe_load((ROOT / "roles/preflight/tasks/on_controller.yml").read_text())
    names = [
        *(f"group/shiftready.openshift.{group}" for group in GROUPS),
        *(f"shiftready.openshift.{m}" for m in PUBLIC),
    ]
    assert task["module_defaults"] == {name: {} for name in names}


def test_defaults_reach_the_play_and_not_the_roles(offline):
    run = offline(files={"play.yml": PLAY, **planned(generated()).files}, playbook="play.yml")
    assert run.output.count("All assertions passed") == 2, run.output
    assert (run.status, "PAST THE GATE" in run.output) == (2, False)
    assert "FAIL lb.file" in run.output
    assert "TASK [shiftready.openshift.preflight : Stop on a failure]" in run.output
