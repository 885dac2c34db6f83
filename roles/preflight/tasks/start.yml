---
- name: Read the variables and files
  shiftready.openshift.start_preflight:
  register: __shiftready_run
