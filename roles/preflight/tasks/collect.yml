---
- name: Read the files and check the network from the vantage host
  shiftready.openshift.vantage_facts:
    workspace: "{{ __shiftready_run.workspace }}"
  when: __shiftready_run.vantage != ""
  run_once: true # noqa: run-once[task]
  delegate_to: "{{ __shiftready_run.vantage | default('localhost', true) }}"
  # A host that fails here is a finding, so the report must still be reached.
  ignore_errors: true # noqa: ignore-errors
  ignore_unreachable: true
  timeout: 180

- name: Collect from the hosts
  ansible.builtin.import_tasks: hosts.yml
