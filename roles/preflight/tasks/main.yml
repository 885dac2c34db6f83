---
- name: Begin
  tags: [always]
  ignore_errors: false
  any_errors_fatal: true
  block:
    - name: Read the variables, and judge saved evidence if given
      ansible.builtin.import_tasks: begin.yml
      vars:
        __shiftready_role: preflight

- name: Preflight
  when: not __shiftready_settled.replays
  tags: [always]
  ignore_errors: false
  any_errors_fatal: true
  block:
    - name: Collect
      ansible.builtin.import_tasks: collect.yml

    - name: Judge and report
      ansible.builtin.import_tasks: judge.yml
      vars:
        ansible_become: false
        ansible_become_pass: ""
        ansible_become_password: ""
        ansible_password: ""
        ansible_ssh_pass: ""
