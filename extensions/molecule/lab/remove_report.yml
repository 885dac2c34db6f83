---
- name: Remove the report of an earlier run
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Remove report.json
      ansible.builtin.file:
        path: "{{ lookup('ansible.builtin.env', 'SHIFTREADY_LAB') }}/shiftready-report/report.json"
        state: absent
      changed_when: false # not a change by the role, which is what the idempotence step looks for
