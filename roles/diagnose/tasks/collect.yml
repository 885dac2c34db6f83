---
- name: Read the logs and look at the site
  ansible.builtin.import_role:
    name: shiftready.openshift.preflight
    tasks_from: collect.yml
  vars:
    __shiftready_diagnosis:
      installer_log: "{{ __shiftready_installer_log | default('') }}"
      output: "{{ shiftready_output }}"

- name: Read journals, listeners and pod names
  shiftready.openshift.collect:
    step: journals
    workspace: "{{ __shiftready_run.workspace }}"
  when: __shiftready_run.generation == 3 and inventory_hostname in __shiftready_run.hosts
  run_once: "{{ __shiftready_run.visits_nobody | default(true) }}" # noqa: run-once[task]
  # A host that fails here is a finding, so the report must still be reached.
  ignore_errors: true # noqa: ignore-errors
  ignore_unreachable: true

- name: Read the machines of a 4.x site
  run_once: true # noqa: run-once[task]
  delegate_to: localhost
  # Those under [all:vars] reach localhost too, and may be in a vault that is not open.
  vars:
    ansible_become: false
    ansible_become_pass: ""
    ansible_become_password: ""
    ansible_password: ""
    ansible_ssh_pass: ""
  block:
    - name: List the bootstrap machine and the masters
      shiftready.openshift.collect:
        step: machines
        workspace: "{{ __shiftready_run.workspace }}"
      register: __shiftready_found

    - name: Read their journals
      shiftready.openshift.collect:
        step: machine
        workspace: "{{ __shiftready_run.workspace }}"
        machine: "{{ __shiftready_machine.name }}"
      delegate_to: "{{ __shiftready_machine.login | default('localhost') }}"
      loop: "{{ __shiftready_found.machines | default([]) }}"
      loop_control:
        loop_var: __shiftready_machine
        label: "{{ __shiftready_machine.name }}"
      # A machine that fails here is a finding, so the report must still be reached.
      ignore_errors: true # noqa: ignore-errors
      ignore_unreachable: true
      timeout: 90
      vars:
        ansible_connection: ssh
        ansible_user: core
        # Each attempt gives these machines new host keys. Nothing secret is sent to them.
        ansible_host_key_checking: false

    - name: Put the evidence together
      shiftready.openshift.collect:
        step: finish
        workspace: "{{ __shiftready_run.workspace }}"
      register: __shiftready_collected
