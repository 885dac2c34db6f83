---
- name: Read the variables
  shiftready.openshift.start_postflight:
    workspace: "{{ __shiftready_install_workspace | default('') }}"
  register: __shiftready_run
