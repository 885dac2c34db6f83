---
- name: Remove the reports of an earlier run
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Remove the reports
      ansible.builtin.file:
        path: "{{ __shiftready_work }}/reports"
        state: absent
      changed_when: false # not a change by the roles, which is what the idempotence step looks for

- name: Converge
  hosts: bastions
  gather_facts: false
  vars:
    shiftready_offline: true
    __shiftready_zone: "{{ __shiftready_site }}/forward.zone"
    shiftready_version: "4.16"
    shiftready_install_dir: "{{ __shiftready_site }}/install"
    shiftready_lb_config: "{{ __shiftready_site }}/haproxy.cfg"
    shiftready_dns_files: ["{{ __shiftready_zone }}", "{{ __shiftready_site }}/reverse.zone"]
    shiftready_boot_files: ["{{ __shiftready_site }}/pxelinux.cfg", "{{ __shiftready_site }}/dhcpd.conf"]
  tasks:
    - name: Check the healthy site
      ansible.builtin.import_role:
        name: shiftready.openshift.preflight
      vars:
        shiftready_report_dir: "{{ __shiftready_work }}/reports/healthy"

    - name: Check the faulty site
      block:
        - name: Run preflight, which must fail
          ansible.builtin.import_role:
            name: shiftready.openshift.preflight
          vars:
            __shiftready_zone: "{{ __shiftready_work }}/forward.zone"
            shiftready_report_dir: "{{ __shiftready_work }}/reports/faulty"

        - name: Note that the play went on
          ansible.builtin.set_fact:
            __shiftready_went_on: true
      rescue:
        - name: Note that the play was stopped
          ansible.builtin.set_fact:
            __shiftready_went_on: false

    - name: Preflight stopped the play
      ansible.builtin.assert:
        that: not __shiftready_went_on

- name: Converge with the logs of a failed install
  hosts: bastions
  gather_facts: false
  tasks:
    - name: Diagnose
      ansible.builtin.import_role:
        name: shiftready.openshift.diagnose
      vars:
        shiftready_offline: true
        shiftready_logs: "{{ __shiftready_site }}/../failed-install"
        shiftready_report_dir: "{{ __shiftready_work }}/reports/logs"

- name: Fail if the roles did not run
  ansible.builtin.import_playbook: require_reports.yml
