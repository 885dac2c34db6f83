---
# Ansible skips a play that has no hosts, and still succeeds.
- name: Fail if the roles did not run
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Each run wrote a report
      ansible.builtin.assert:
        that: (__shiftready_work ~ '/reports/' ~ item ~ '/report.json') is file
        fail_msg: Nothing was tested. The role ran on no host, or converge has not run.
        quiet: true
      loop: [healthy, faulty, logs]
