---
- name: Remove the report of an earlier run
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Remove the report
      ansible.builtin.file:
        path: "{{ scenario_work }}/report"
        state: absent
      changed_when: false

- name: Converge
  hosts: bastions
  gather_facts: false
  vars:
    shiftready_report_dir: "{{ scenario_work }}/report"
  roles:
    - role: "{{ lookup('ansible.builtin.env', 'MOLECULE_PROJECT_DIRECTORY') }}"
      ignition_configs_site_dir: "{{ playbook_dir }}/site"
      ignition_configs_dir: "{{ scenario_work }}/install"

# Ansible skips a play that has no hosts, and still succeeds.
- name: Fail if the role did not run
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Preflight wrote a report
      ansible.builtin.assert:
        that: (scenario_work ~ '/report/report.json') is file
        fail_msg: Nothing was tested. The role ran on no host.
