---
- name: Preflight
  tags: [always]
  ignore_errors: false
  any_errors_fatal: true
  block:
    - name: Start
      ansible.builtin.import_tasks: start_job.yml

    - name: Collect
      ansible.builtin.import_tasks: collect.yml

    - name: Check and report
      ansible.builtin.import_tasks: on_controller.yml
      vars:
        __shiftready_tasks: check.yml
