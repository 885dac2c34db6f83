---
- name: Fail if the roles did not run
  ansible.builtin.import_playbook: require_reports.yml

- name: Verify
  hosts: localhost
  gather_facts: false
  vars:
    __shiftready_report: "{{ lookup('ansible.builtin.file', __shiftready_work ~ '/reports/' ~ __shiftready_case ~ '/report.json') | from_json }}"
  tasks:
    - name: Each file of the healthy site was checked, and nothing was found
      ansible.builtin.assert:
        that:
          - __shiftready_report | shiftready.openshift.select_findings(status=['fail', 'warn', 'unknown']) == []
          - __shiftready_report | shiftready.openshift.select_findings('[].id', status='pass') is superset(__shiftready_checks)
      vars:
        __shiftready_case: healthy
        __shiftready_checks: [install_config.networks, dns.entrance, dns.pointer, lb.control_plane_pool, boot.ignition, boot.dhcp]

    - name: The faulty site fails for the missing record alone
      ansible.builtin.assert:
        that:
          - __shiftready_report.verdict == 'fail'
          - __shiftready_report | shiftready.openshift.select_findings('[].id', status='fail') == ['dns.entrance']
          - "'api-int' in __shiftready_report.findings[0] | to_json"
      vars:
        __shiftready_case: faulty

    - name: The logs are traced to a missing record
      ansible.builtin.assert:
        that:
          - __shiftready_report.findings[0].id == 'dns.missing_record'
          - "'api-int.ocp.example.test' in __shiftready_report.findings[0] | to_json"
      vars:
        __shiftready_case: logs
