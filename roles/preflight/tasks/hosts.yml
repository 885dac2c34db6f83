---
# Each template and each skipped task here costs time for every host, so there are few.
# When no host is to be checked, run_once skips a task once, and not for each of thousands of hosts.
# A host that fails is a finding, so the report must still be reached.
- name: Collect host facts
  shiftready.openshift.host_facts:
    workspace: "{{ __shiftready_run.workspace }}"
  when: inventory_hostname in __shiftready_run.hosts
  run_once: "{{ __shiftready_run.no_hosts | default(true) }}" # noqa: run-once[task]
  ignore_errors: true # noqa: ignore-errors
  ignore_unreachable: true

- name: Plan the connectivity test
  ansible.builtin.import_tasks: on_controller.yml
  vars:
    __shiftready_tasks: plan.yml

- name: Run the connectivity test
  when: inventory_hostname in __shiftready_test.hosts | default([])
  run_once: "{{ __shiftready_test.no_hosts | default(true) }}" # noqa: run-once[task]
  ignore_errors: true # noqa: ignore-errors
  ignore_unreachable: true
  block:
    - name: Start listeners, connections and lookups
      shiftready.openshift.connectivity_start:
        workspace: "{{ __shiftready_run.workspace }}"

    - name: Fetch the results and stop the listeners
      shiftready.openshift.connectivity_results:
        workspace: "{{ __shiftready_run.workspace }}"
