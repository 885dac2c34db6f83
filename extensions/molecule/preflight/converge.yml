---
- name: Remove the report of an earlier run
  ansible.builtin.import_playbook: ../lab/remove_report.yml

- name: Converge
  hosts: OSEv3
  gather_facts: false
  vars:
    shiftready_version: "3.11"
    shiftready_skip: [system, time, registry] # the lab's hosts are Debian, with no way out
    shiftready_report_dir: "{{ lookup('ansible.builtin.env', 'SHIFTREADY_LAB') }}/shiftready-report"
  pre_tasks:
    - name: Run preflight
      ansible.builtin.import_role:
        name: shiftready.openshift.preflight

- name: Fail if the role did not run
  ansible.builtin.import_playbook: ../lab/require_report.yml
