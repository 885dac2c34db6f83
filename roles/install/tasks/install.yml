---
- name: Run the installer if preflight passes
  shiftready.openshift.run_installer:
    workspace: "{{ __shiftready_run.workspace }}"
  when: not __shiftready_run.replays
  timeout: 0 # a default timeout for all tasks would interrupt the install
  register: __shiftready_install
