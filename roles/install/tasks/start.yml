---
- name: Read the variables and files
  shiftready.openshift.start_job:
    job: install
  register: __shiftready_run
