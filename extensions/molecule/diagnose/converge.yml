---
- name: Remove the report of an earlier run
  ansible.builtin.import_playbook: ../lab/remove_report.yml

- name: Converge
  hosts: OSEv3
  gather_facts: false
  vars:
    shiftready_version: "3.11"
    shiftready_report_dir: "{{ lookup('ansible.builtin.env', 'SHIFTREADY_LAB') }}/shiftready-report"
  tasks:
    - name: Install, and find out why that failed
      block:
        - name: Fail as the installer does
          ansible.builtin.fail:
            msg: Control plane pods didn't come up
      rescue:
        - name: Diagnose
          ansible.builtin.import_role:
            name: shiftready.openshift.diagnose

- name: Fail if the role did not run
  ansible.builtin.import_playbook: ../lab/require_report.yml
