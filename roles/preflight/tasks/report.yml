---
# Every role ends here, on the controller.
- name: Report
  shiftready.openshift.report:
    settled: "{{ __shiftready_settled.folder }}"
    evidence: "{{ __shiftready_judged }}"
    results: "{{ __shiftready_results | default(omit) }}"
    skip: "{{ __shiftready_settled.skip }}"
    report_dir: "{{ shiftready_report_dir }}"
    anonymize: "{{ shiftready_anonymize }}"
    fail_on: "{{ shiftready_fail_on }}"
  register: __shiftready_report

- name: Hand the result to later jobs
  ansible.builtin.set_stats:
    data: "{{ __shiftready_report.stats }}"
    aggregate: false

# No task can end a playbook, but an error in the condition of a meta task does.
- name: End the playbook where a host that was lost earlier would let it go on
  ansible.builtin.meta: end_play
  when: __shiftready_report.halts and undef(hint=__shiftready_report.failure)

- name: Stop on a failure
  ansible.builtin.fail:
    msg: "{{ __shiftready_report.failure }}"
  when: __shiftready_report.failure != ""
