---
- name: Remove the report of an earlier run
  ansible.builtin.import_playbook: ../lab/remove_report.yml

- name: Converge
  hosts: lb
  gather_facts: false
  vars:
    shiftready_version: "4.16"
    shiftready_vantage: helper
    shiftready_install_dir: /srv/ocp/install
    shiftready_lb_config: /srv/ocp/haproxy.cfg
    shiftready_dns_files: /srv/ocp/named.conf
    shiftready_boot_files: [/srv/ocp/pxelinux.cfg, /srv/ocp/dhcpd.conf]
    shiftready_skip: registry # the lab has no way out
    shiftready_report_dir: "{{ lookup('ansible.builtin.env', 'SHIFTREADY_LAB') }}/shiftready-report"
  tasks:
    - name: Run preflight
      ansible.builtin.import_role:
        name: shiftready.openshift.preflight

- name: Fail if the role did not run
  ansible.builtin.import_playbook: ../lab/require_report.yml
