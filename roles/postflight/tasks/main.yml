---
- name: Postflight
  tags: [always]
  ignore_errors: false
  any_errors_fatal: true
  block:
    - name: Collect
      ansible.builtin.import_tasks: collect.yml

    - name: Check and report
      ansible.builtin.import_tasks: ../../preflight/tasks/on_controller.yml
      vars:
        __shiftready_tasks: check.yml
