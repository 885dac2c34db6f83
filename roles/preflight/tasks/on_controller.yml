---
# Runs the tasks in the file __shiftready_tasks of the current role once, on the controller.
- name: Run on the controller
  ansible.builtin.import_tasks: "{{ role_path }}/tasks/{{ __shiftready_tasks }}"
  run_once: true # noqa: run-once[task]
  delegate_to: localhost
  # Values under [all:vars] apply to localhost too, and may be in a vault that is not open.
  vars:
    ansible_become: false
    ansible_become_pass: ""
    ansible_become_password: ""
    ansible_password: ""
    ansible_ssh_pass: ""
