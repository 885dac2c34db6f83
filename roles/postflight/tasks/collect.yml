---
- name: Start
  ansible.builtin.import_tasks: ../../preflight/tasks/start_job.yml

- name: Collect from the hosts
  ansible.builtin.include_tasks:
    file: hosts.yml
    apply:
      tags: [always]
  when: inventory_hostname in __shiftready_run.hosts

- name: Choose where to query the cluster
  ansible.builtin.import_tasks: ../../preflight/tasks/on_controller.yml
  vars:
    __shiftready_tasks: query.yml

- name: Query the cluster from a master or the vantage host
  shiftready.openshift.watch_cluster:
    workspace: "{{ __shiftready_run.workspace }}"
  when: __shiftready_chosen.vantage | default("") != ""
  run_once: true # noqa: run-once[task]
  delegate_to: "{{ __shiftready_chosen.vantage | default('localhost', true) }}"
  # A host that fails here is a finding, so the report must still be reached.
  ignore_errors: true # noqa: ignore-errors
  ignore_unreachable: true
  timeout: "{{ __shiftready_run.wait | default(0) | int + 600 }}"
  register: __shiftready_from_host

- name: Collect from the hosts again after waiting
  ansible.builtin.include_tasks:
    file: hosts.yml
    apply:
      tags: [always]
  when:
    - inventory_hostname in __shiftready_run.hosts
    - __shiftready_from_host.waited | default(__shiftready_from_controller.waited) | default(0) > 0
