---
- name: Write the evidence
  shiftready.openshift.finish_evidence:
    workspace: "{{ __shiftready_run.workspace }}"
  when: not __shiftready_run.replays

- name: Check the cluster
  shiftready.openshift.check_cluster:
    evidence: "{{ __shiftready_run.evidence }}"
    skip: "{{ __shiftready_run.skip }}"
    fail_on: never
  when: not __shiftready_run.replays

- name: Report
  ansible.builtin.import_role:
    name: shiftready.openshift.preflight
    tasks_from: report.yml
