---
# Each template and each skipped task here costs as much for every host, so there are few.
# With no host to visit, run_once has a task skipped once and not for each of thousands.
# A host that fails is a finding, so the report must still be reached.
- name: Survey the hosts
  shiftready.openshift.collect:
    step: survey
    workspace: "{{ __shiftready_run.workspace }}"
  when: inventory_hostname in __shiftready_run.hosts
  run_once: "{{ __shiftready_run.visits_nobody | default(true) }}" # noqa: run-once[task]
  ignore_errors: true # noqa: ignore-errors
  ignore_unreachable: true

- name: Listen, connect and look up names
  shiftready.openshift.collect:
    step: lead
    workspace: "{{ __shiftready_run.workspace }}"
  when: __shiftready_run.rehearses and not __shiftready_run.visits_nobody
  run_once: true # noqa: run-once[task]
  delegate_to: localhost
  ignore_errors: true # noqa: ignore-errors
  # Those under [all:vars] reach localhost too, and may be in a vault that is not open.
  vars:
    ansible_become: false
    ansible_become_pass: ""
    ansible_become_password: ""
    ansible_password: ""
    ansible_ssh_pass: ""
  register: __shiftready_left

- name: Rehearse with a task for each host, where ssh alone does not reach them
  when: inventory_hostname in __shiftready_left.hosts | default([])
  run_once: "{{ __shiftready_left.visits_nobody | default(true) }}" # noqa: run-once[task]
  ignore_errors: true # noqa: ignore-errors
  ignore_unreachable: true
  block:
    - name: Start each host by itself
      shiftready.openshift.collect:
        step: rehearse
        workspace: "{{ __shiftready_run.workspace }}"

    - name: Fetch each host's results
      shiftready.openshift.collect:
        step: gather
        workspace: "{{ __shiftready_run.workspace }}"
