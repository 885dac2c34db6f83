---
- name: Read the variables, logs and files
  shiftready.openshift.start_job:
    job: diagnose
    after_install: "{{ __shiftready_install_workspace | default('') }}"
  register: __shiftready_run
