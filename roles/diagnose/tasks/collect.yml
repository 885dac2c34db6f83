---
- name: Start
  ansible.builtin.import_tasks: ../../preflight/tasks/start_job.yml

- name: Collect the site as preflight does
  ansible.builtin.import_role:
    name: shiftready.openshift.preflight
    tasks_from: collect.yml

- name: Read journals, listening ports and pod names
  shiftready.openshift.host_journals:
    workspace: "{{ __shiftready_run.workspace }}"
  when: inventory_hostname in __shiftready_run.hosts and __shiftready_run.generation == 3
  run_once: "{{ __shiftready_run.no_hosts | default(true) }}" # noqa: run-once[task]
  # A host that fails here is a finding, so the report must still be reached.
  ignore_errors: true # noqa: ignore-errors
  ignore_unreachable: true

- name: Read the journals of the 4.x machines
  ansible.builtin.import_tasks: ../../preflight/tasks/on_controller.yml
  vars:
    __shiftready_tasks: machines.yml
