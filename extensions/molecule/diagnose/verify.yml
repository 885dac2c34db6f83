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
    - name: The block planted between the hosts is the cause of the symptom
      ansible.builtin.assert:
        that:
          - shiftready_report.findings[0].id == 'firewall.blocked'
          - shiftready_report | shiftready.openshift.select_findings('[].caused_by', id='cluster.control_plane') == ['firewall.blocked']
