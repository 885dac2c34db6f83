---
- name: List the bootstrap machine and the masters
  shiftready.openshift.list_machines:
    workspace: "{{ __shiftready_run.workspace }}"
  when: not __shiftready_run.replays
  register: __shiftready_found

- name: Read their journals
  shiftready.openshift.machine_journals:
    workspace: "{{ __shiftready_run.workspace }}"
    machine: "{{ __shiftready_machine.name }}"
  delegate_to: "{{ __shiftready_machine.login | default('localhost') }}"
  loop: "{{ __shiftready_found.machines | default([]) }}"
  loop_control:
    loop_var: __shiftready_machine
    label: "{{ __shiftready_machine.name }}"
  # A host that fails here is a finding, so the report must still be reached.
  ignore_errors: true # noqa: ignore-errors
  ignore_unreachable: true
  timeout: 90
  vars:
    ansible_connection: ssh
    ansible_user: core
    # Each install attempt gives these machines new host keys. Nothing secret is sent to them.
    ansible_host_key_checking: false
