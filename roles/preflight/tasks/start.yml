---
- name: Read the variables and files
  shiftready.openshift.start_job:
    job: preflight
  register: __shiftready_run
