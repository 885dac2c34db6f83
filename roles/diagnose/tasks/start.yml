---
- name: Read the variables, logs and files
  shiftready.openshift.start_diagnosis:
    workspace: "{{ __shiftready_install_workspace | default('') }}"
  register: __shiftready_run
