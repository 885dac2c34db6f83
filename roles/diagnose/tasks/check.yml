---
- name: Write the evidence
  shiftready.openshift.finish_evidence:
    workspace: "{{ __shiftready_run.workspace }}"
  when: not __shiftready_run.replays

- name: Find the cause
  shiftready.openshift.diagnose:
    evidence: "{{ __shiftready_run.evidence }}"
    skip: "{{ __shiftready_run.skip }}"
  when: not __shiftready_run.replays

- name: Report
  ansible.builtin.import_role:
    name: shiftready.openshift.preflight
    tasks_from: report.yml
