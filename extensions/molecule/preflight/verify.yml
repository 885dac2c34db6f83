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
    - name: The connectivity test ran and found nothing
      ansible.builtin.assert:
        that:
          - shiftready_report | shiftready.openshift.select_findings(status=['fail', 'warn']) == []
          - shiftready_report | shiftready.openshift.select_findings('[].status', id='firewall.blocked') == ['pass']
          - groups.masters | length == 3

- name: Verify the masters
  hosts: masters
  gather_facts: false
  tasks:
    - name: No listener is left
      shiftready.openshift.check_ports:
        ports: "{{ group_names | shiftready.openshift.required_ports }}"
