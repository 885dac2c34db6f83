---
- name: Plan the connectivity test
  shiftready.openshift.connectivity_plan:
    workspace: "{{ __shiftready_run.workspace }}"
  when: __shiftready_run.tests_connectivity and not __shiftready_run.no_hosts
  ignore_errors: true # noqa: ignore-errors
  register: __shiftready_test
