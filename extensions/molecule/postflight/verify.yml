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
    - name: Every check ran and found nothing
      ansible.builtin.assert:
        that:
          - shiftready_report.verdict == 'pass'
          - shiftready_report | shiftready.openshift.select_findings('[].status', id='cluster.console') == ['pass']
