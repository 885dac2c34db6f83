---
- name: Install
  tags: [always]
  ignore_errors: false
  any_errors_fatal: true
  block:
    - name: Start
      ansible.builtin.import_tasks: ../../preflight/tasks/start_job.yml

    - name: Collect the site for preflight
      ansible.builtin.import_role:
        name: shiftready.openshift.preflight
        tasks_from: collect.yml

    - name: Check the site and install
      ansible.builtin.import_tasks: ../../preflight/tasks/on_controller.yml
      vars:
        __shiftready_tasks: install.yml

    - name: Collect the cluster for postflight
      ansible.builtin.include_role:
        name: shiftready.openshift.postflight
        tasks_from: collect.yml
        apply:
          tags: [always]
      vars:
        __shiftready_install_workspace: "{{ __shiftready_install.workspace }}"
      when: __shiftready_install.next_job | default("") == "postflight"

    - name: Collect the logs for a diagnosis
      ansible.builtin.include_role:
        name: shiftready.openshift.diagnose
        tasks_from: collect.yml
        apply:
          tags: [always]
      vars:
        __shiftready_install_workspace: "{{ __shiftready_install.workspace }}"
      when: __shiftready_install.next_job | default("") == "diagnose"

    - name: Report
      ansible.builtin.import_tasks: ../../preflight/tasks/on_controller.yml
      vars:
        __shiftready_tasks: finish.yml
