---
- name: Write the evidence of all phases
  shiftready.openshift.finish_install:
    workspace: "{{ __shiftready_install.workspace }}"
    latest: "{{ __shiftready_run.workspace }}"
  when: not __shiftready_run.replays

- name: Report
  ansible.builtin.import_role:
    name: shiftready.openshift.preflight
    tasks_from: report.yml
