---
- name: Read the variables and files
  shiftready.openshift.start_install:
  register: __shiftready_run
