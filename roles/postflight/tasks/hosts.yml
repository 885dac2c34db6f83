---
- name: Collect host facts
  shiftready.openshift.cluster_host_facts:
    workspace: "{{ __shiftready_run.workspace }}"
  # A host that fails here is a finding, so the report must still be reached.
  ignore_errors: true # noqa: ignore-errors
  ignore_unreachable: true
  timeout: 90
