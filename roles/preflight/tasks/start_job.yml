---
# Every role begins here, with its own start.yml.
- name: Start
  ansible.builtin.import_tasks: on_controller.yml
  vars:
    __shiftready_tasks: start.yml

# The first host decides for a task that runs once, so the others would go on unchecked.
- name: Refuse a condition that leaves out the first host
  shiftready.openshift.stop:
    msg: >-
      The role's when condition is false for the first host of the play, but true for {{ inventory_hostname }}, so nothing
      would be checked. Use a condition that is the same for all hosts, or run the role in a play of its own.
  when: __shiftready_run is skipped
  run_once: "{{ __shiftready_run is not skipped }}" # noqa: run-once[task]
