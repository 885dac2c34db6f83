---
- name: Fail if the role did not run
  ansible.builtin.import_playbook: ../lab/require_report.yml

- name: Verify
  hosts: localhost
  gather_facts: false
  vars:
    shiftready_file: "{{ lookup('ansible.builtin.env', 'SHIFTREADY_LAB') }}/shiftready-report/report.json"
    shiftready_report: "{{ lookup('ansible.builtin.file', shiftready_file) | from_json }}"
  tasks:
    - name: One report has preflight, the installer and postflight
      ansible.builtin.assert:
        that:
          - shiftready_report.verdict != 'fail'
          - shiftready_report | shiftready.openshift.select_findings('[].status', id='installer.ansible_version') == ['pass']
          - shiftready_report | shiftready.openshift.select_findings('[].status', id='installer.run') == ['pass']
          - shiftready_report | shiftready.openshift.select_findings('[].status', id='etcd.members') == ['pass']
