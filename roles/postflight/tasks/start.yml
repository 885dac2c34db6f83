---
- name: Read the variables
  shiftready.openshift.start_job:
    job: postflight
    after_install: "{{ __shiftready_install_workspace | default('') }}"
  register: __shiftready_run
