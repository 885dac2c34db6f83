---
# Ansible skips a play that has no hosts, and still succeeds.
- name: Fail if the role did not run
  hosts: localhost
  gather_facts: false
  tasks:
    - name: The role wrote a report
      ansible.builtin.assert:
        that: (lookup('ansible.builtin.env', 'SHIFTREADY_LAB') ~ '/shiftready-report/report.json') is file
        fail_msg: Nothing was tested. The role ran on no host, or converge has not run.
        quiet: true
