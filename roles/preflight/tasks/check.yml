---
- name: Write the evidence
  shiftready.openshift.finish_evidence:
    workspace: "{{ __shiftready_run.workspace }}"
  when: not __shiftready_run.replays

- name: Run the checks for this version of OpenShift
  ansible.builtin.include_tasks:
    file: "{{ role_path }}/tasks/openshift{{ __shiftready_run.generation }}.yml"
    apply:
      tags: [always]
  when: not __shiftready_run.replays

- name: Report
  ansible.builtin.import_tasks: report.yml
