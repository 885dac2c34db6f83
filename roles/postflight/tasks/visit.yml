---
- name: Survey the hosts
  shiftready.openshift.postflight:
    step: visit
    workspace: "{{ __shiftready_cluster.workspace }}"
  # A host that fails here is a finding, so the report must still be reached.
  ignore_errors: true # noqa: ignore-errors
  ignore_unreachable: true
  timeout: 90
