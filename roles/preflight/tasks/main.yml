---
- name: Replay
  tags: [always]
  ignore_errors: false
  any_errors_fatal: true
  block:
    - name: Judge saved evidence instead, if given
      ansible.builtin.import_tasks: replay.yml

- name: Preflight
  when: not __shiftready_replays | bool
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
