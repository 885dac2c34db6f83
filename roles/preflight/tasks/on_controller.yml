---
# Runs the tasks in the file __shiftready_tasks of the current role once, on the controller.
- name: Run on the controller
  ansible.builtin.import_tasks: "{{ role_path }}/tasks/{{ __shiftready_tasks }}"
  run_once: true # noqa: run-once[task]
  delegate_to: localhost
  # A play's module_defaults are for its own tasks. An entry here replaces the play's entry of the same name.
  module_defaults:
    group/shiftready.openshift.checks: {}
    group/shiftready.openshift.site: {}
    shiftready.openshift.check_agent_config: {}
    shiftready.openshift.check_cluster: {}
    shiftready.openshift.check_dns: {}
    shiftready.openshift.check_firewall: {}
    shiftready.openshift.check_hostname: {}
    shiftready.openshift.check_ignition: {}
    shiftready.openshift.check_install_config: {}
    shiftready.openshift.check_inventory: {}
    shiftready.openshift.check_load_balancer: {}
    shiftready.openshift.check_ports: {}
    shiftready.openshift.check_registry: {}
    shiftready.openshift.check_resolv_conf: {}
    shiftready.openshift.check_system: {}
    shiftready.openshift.check_time: {}
    shiftready.openshift.diagnose: {}
  # Values under [all:vars] apply to localhost too, and may be in a vault that is not open.
  vars:
    ansible_become: false
    ansible_become_pass: ""
    ansible_become_password: ""
    ansible_password: ""
    ansible_ssh_pass: ""
