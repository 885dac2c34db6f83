---
- name: Remove the report of an earlier run
  ansible.builtin.import_playbook: ../lab/remove_report.yml

- name: Converge
  hosts: lb
  gather_facts: false
  vars:
    shiftready_vantage: helper
    shiftready_install_dir: /srv/ocp/install
    shiftready_lb_config: /srv/ocp/haproxy.cfg
    shiftready_report_dir: "{{ lookup('ansible.builtin.env', 'SHIFTREADY_LAB') }}/shiftready-report"
  tasks:
    - name: Run postflight
      ansible.builtin.import_role:
        name: shiftready.openshift.postflight

- name: Fail if the role did not run
  ansible.builtin.import_playbook: ../lab/require_report.yml
