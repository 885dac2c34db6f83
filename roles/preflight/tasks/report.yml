---
# Every role ends here, on the controller.
- name: Report
  shiftready.openshift.report:
    workspace: "{{ __shiftready_run.workspace }}"
  register: __shiftready_report

- name: Register the result
  ansible.builtin.set_fact:
    "{{ __shiftready_report.name }}": "{{ __shiftready_report.result }}" # noqa: var-naming[no-jinja]
  when: __shiftready_report.name != ""
  delegate_facts: false
  no_log: true # -v has just printed it

- name: Pass the result to later jobs
  ansible.builtin.set_stats:
    data: "{{ __shiftready_report.stats }}"
    aggregate: false

# No task can end a playbook, but the condition of a meta task can.
- name: Stop later plays on a failure
  ansible.builtin.meta: end_play
  when: __shiftready_report.halts and lookup('shiftready.openshift.halt', __shiftready_report.last_words)

- name: Stop on a failure
  shiftready.openshift.stop:
    msg: "{{ __shiftready_report.last_words }}"
  when: __shiftready_report.failure != ""
  # After a failure that runs once, Ansible leaves the other hosts out of later plays even if they were rescued.
  run_once: "{{ not (__shiftready_report.is_rescued | default(false)) }}" # noqa: run-once[task]
