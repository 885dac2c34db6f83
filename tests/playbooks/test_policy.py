"""Waivers, site rules and the registered result in users' own playbooks."""

import re

import pytest
import yaml

from tests.support.ansible_run import BIN, ROOT
from tests.support.inventories import BROKEN, HEALTHY
from tests.support.judging_runs import assert_replays, saved
from tests.support.site4 import FILES, OPTIONS

I1, M1, M2, N1 = (f"{name}.example.com" for name in ("i1", "m1", "m2", "n1"))
RULE = "{id: corp.nic, status: fail, message: One NIC., fix: Add one.}"
PLAY = """
- hosts: nodes
  gather_facts: false
  tasks:
    - set_fact: {nics: "{{ 1 if inventory_hostname_short in ['m2', 'n1', 'i1'] else 2 }}"}
    - {command: cat quoted.txt, register: output, delegate_to: localhost, run_once: true}
    - shiftready.openshift.check_inventory: {inventory: "{{ item }}", version: "3.11", fail_on: never}
      loop: [hosts, other]
      when: item == 'other'
      register: other
      run_once: true
      delegate_to: localhost
    - block:
        - import_role: {name: shiftready.openshift.preflight}
          vars:
            shiftready_findings:
              - id: corp.nic
                status: "{{ 'pass' if nics | int > 1 else 'fail' }}"
                message: "It has {{ nics }} NIC."
                fix: Add one.
              - id: corp.quote
                status: warn
                message: "It said {{ output.stdout }} {{ vault_login }}"
                fix: Look.
                hosts: []
              - "{{ other }}"
        - debug: {msg: installer started}
      rescue:
        - debug:
            msg: >-
              {{ inventory_hostname }} sees {{ shiftready_preflight.verdict }} {{ shiftready_preflight is failed }}
              {{ shiftready_preflight | shiftready.openshift.select_findings('[0].message', id='corp.quote') }}
- {hosts: nodes, gather_facts: false, tasks: [debug: {msg: still in the playbook}]}
"""
SHARED_WAIVERS = """
shiftready_waivers:
  - {id: inventory.deployment_type, reason: That is another site., until: 2999-01-31}
  - {id: corp.nic, reason: Until the move., hosts: i1, until: 2020-01-31}
"""
OWN_WAIVERS = """
shiftready_waivers:
  - {id: corp.nic, reason: No storage.}
  - {id: corp, reason: One node must not open the gate for another., hosts: m2}
"""


def test_own_play_with_rules_waivers_and_the_result(offline, execute, tmp_path):
    (tmp_path / "password").write_text("opens it")
    secret = execute([BIN / "ansible-vault", "encrypt_string", "--vault-password-file", "password", "Wombat4Lunch"])
    files = {
        "hosts": HEALTHY,
        "other": BROKEN,
        "site.yml": PLAY,
        "quoted.txt": "{{ 7*7 }}",
        "group_vars/all.yml": f"{SHARED_WAIVERS}vault_login: {secret.stdout}",
        f"host_vars/{N1}.yml": OWN_WAIVERS,
    }
    run = offline("-i", "hosts", "--vault-password-file", "password", files=files, playbook="site.yml")
    assert (run.ids("fail"), run.only("corp.nic", "fail")["hosts"]) == ({"corp.nic"}, [M2, I1]), run.output
    own = run.only("corp.nic", "skipped")
    assert (own["hosts"], own["waiver"]["reason"]) == ([N1], "No storage.")
    looped = run.only("inventory.deployment_type", "skipped")
    assert (looped["source"], looped["waiver"]["until"], looped["evidence"][0]["file"]) == (
        "site",
        "2999-01-31",
        "other",
    )
    assert [each["state"] for each in run.report["waivers"]] == ["applied", "expired", "applied"]
    assert f"the waiver for corp (set for {N1}, but names other hosts" in " ".join(run.report["notes"])
    assert "installer started" not in run.output
    assert run.output.count("sees fail True It said {{ 7*7 }} [hidden]") == 5
    assert (run.output.count('"still in the playbook"'), run.status) == (5, 0)
    assert "Wombat4Lunch" not in run.output + saved(tmp_path)
    assert_replays(tmp_path, run)


def test_facts_of_an_earlier_play_count_and_a_waiver_opens_the_gate(offline):
    play = f"""
- {{hosts: lb, gather_facts: false, tasks: [set_fact: {{shiftready_findings: [{RULE}]}}]}}
- hosts: localhost
  gather_facts: false
  roles: [shiftready.openshift.preflight]
  tasks: [debug: {{msg: "installer started, {{{{ shiftready_preflight.verdict }}}}"}}]
"""
    files, waiver = {"hosts": HEALTHY, "site.yml": play}, {"id": "corp.nic", "reason": "Known.", "hosts": "lb"}
    run = offline("-i", "hosts", files=files, playbook="site.yml", skip="corp.other")
    assert (run.only("corp.nic", "fail")["hosts"], run.status) == (["lb.example.com"], 2)
    assert "no check matches 'corp.other'" in run.output
    run = offline("-i", "hosts", playbook="site.yml", waivers=[waiver])
    assert (run.status, "installer started, incomplete" in run.output) == (0, True), run.output


@pytest.mark.parametrize("how", ["import_role", "include_role"])
def test_no_way_of_giving_a_rule_hides_another(offline, how):
    play = f"""
- hosts: localhost
  gather_facts: false
  tasks: [set_fact: {{shiftready_findings: [{RULE.replace("nic", "local")}]}}]
- hosts: nodes
  gather_facts: false
  tasks:
    - set_fact: {{shiftready_findings: [{RULE.replace("nic", "fact")}]}}
    - {{debug: {{msg: "{{{{ 'fail' if inventory_hostname == '{N1}' else 'pass' }}}}"}}, register: query}}
    - {how}: {{name: shiftready.openshift.preflight}}
      vars:
        shiftready_findings:
          - {{id: corp.query, status: "{{{{ query.msg }}}}", message: Asked., fix: Ask again.}}
"""
    run = offline("-i", "hosts", files={"hosts": HEALTHY, "site.yml": play}, playbook="site.yml")
    hosts = {each["id"]: len(each["hosts"]) for each in run.with_status("fail")}
    assert hosts == {"corp.local": 0, "corp.fact": 5, "corp.query": 1}, run.output


def test_rule_in_the_vars_file_of_one_host(offline):
    play = """
- hosts: nodes
  gather_facts: false
  vars_files: [["{{ inventory_hostname }}.yml", others.yml]]
  roles: [shiftready.openshift.preflight]
"""
    files = {"hosts": HEALTHY, "site.yml": play, f"{N1}.yml": f"shiftready_findings: [{RULE}]", "others.yml": "a: 1"}
    assert offline("-i", "hosts", files=files, playbook="site.yml").only("corp.nic", "fail")["hosts"] == [N1]


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ('shiftready_findings: ["{{ never_registered }}"]', f"shiftready_findings cannot be evaluated for {N1}"),
        ("shiftready_findings: [{id: corp.nic, status: bad}]", f"shiftready_findings of {N1}, item 1 ('corp.nic')"),
        ("shiftready_waivers: [{id: dns}]", "shiftready_waivers, item 1 ('dns'): it needs a reason"),
    ],
    ids=["undefined", "finding", "waiver"],
)
def test_mistake_on_any_host_stops_the_run(offline, variables, words):
    run = offline("-i", "hosts", files={"hosts": HEALTHY, f"host_vars/{N1}.yml": variables})
    assert (run.status, words in run.output, run.report) == (2, True, {}), run.output


def test_replay_takes_a_policy_as_text_and_registers_the_result(offline):
    play = """
- import_playbook: shiftready.openshift.preflight
- {hosts: localhost, gather_facts: false, tasks: [debug: {var: shiftready_preflight.report}]}
"""
    evidence = str(ROOT / "tests/fixtures/schema-1/preflight-3/evidence.json")
    waivers = "[{id: '*', reason: Only a drill.}]"
    run = offline(files={"site.yml": play}, playbook="site.yml", evidence=evidence, waivers=waivers, findings=RULE)
    assert (run.status, run.only("corp.nic", "skipped")["hosts"]) == (0, []), run.output
    assert re.search(r'shiftready_preflight.report": "/.*/report.json"', run.output)


def test_install_gates_on_rules_and_diagnoses_what_was_waived(offline, tmp_path):
    options = {**OPTIONS, "playbook": "shiftready.openshift.install", "findings": [yaml.safe_load(RULE)]}
    options |= {"installer_command": ["sh", "-c", "touch started; exit 3"], "lb_config": "absent.cfg"}
    waivers = [{"id": name, "reason": "Accepted."} for name in ("lb.file", "corp")]
    run = offline(files=FILES, waivers=waivers[:1], **options)
    assert (run.ids("fail"), (tmp_path / "started").exists()) == ({"corp.nic"}, False)
    run = offline(waivers=waivers, **options)
    assert (run.ids("fail"), (tmp_path / "started").exists()) == ({"installer.run"}, True)
    assert "may still be the cause" in run.only("lb.file", "warn")["message"]
    assert {each["id"] for each in run.findings if "waiver" in each} == {"lb.file", "corp.nic"}
    assert_replays(tmp_path, run)


def test_module_takes_waivers(offline):
    play = """
- hosts: localhost
  gather_facts: false
  tasks:
    - shiftready.openshift.check_inventory:
        inventory: hosts
        waivers: [{id: inventory.deployment_type, reason: Known., until: 2999-01-31}]
      register: result
    - assert: {that: "result | shiftready.openshift.select_findings('[?waiver].waiver.status') == ['fail']"}
"""
    run = offline(files={"hosts": BROKEN, "site.yml": play}, playbook="site.yml")
    assert run.status == 0, run.output
