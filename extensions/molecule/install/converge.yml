---
- name: Remove the report of an earlier run
  ansible.builtin.import_playbook: ../lab/remove_report.yml

- name: Converge
  hosts: OSEv3
  gather_facts: false
  vars:
    shiftready_lab: "{{ lookup('ansible.builtin.env', 'SHIFTREADY_LAB') }}"
    shiftready_version: "3.11.570"
    shiftready_skip: [system, time, registry] # the lab's hosts are Debian with no way out
    shiftready_installer_command:
      - "{{ shiftready_lab }}/installer/ansible-playbook"
      - --inventory={{ shiftready_lab }}/hosts
      - "{{ shiftready_lab }}/deploy_cluster.yml"
    shiftready_report_dir: "{{ shiftready_lab }}/shiftready-report"
  tasks:
    - name: Install
      ansible.builtin.import_role:
        name: shiftready.openshift.install

- name: Fail if the role did not run
  ansible.builtin.import_playbook: ../lab/require_report.yml
