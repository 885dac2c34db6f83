---
- name: Begin
  tags: [always]
  ignore_errors: false
  any_errors_fatal: true
  block:
    - name: Read the variables, and judge saved evidence if given
      ansible.builtin.import_role:
        name: shiftready.openshift.preflight
        tasks_from: begin.yml
      vars:
        __shiftready_role: postflight

- name: Postflight
  when: not __shiftready_settled.replays
  tags: [always]
  ignore_errors: false
  any_errors_fatal: true
  block:
    - name: Collect
      ansible.builtin.import_tasks: collect.yml

    - name: Judge and report on the controller
      run_once: true # noqa: run-once[task]
      delegate_to: localhost
      vars:
        ansible_become: false
        ansible_become_pass: ""
        ansible_become_password: ""
        ansible_password: ""
        ansible_ssh_pass: ""
      block:
        - name: Check the cluster
          shiftready.openshift.check_cluster:
            evidence: "{{ __shiftready_collected.evidence }}"
            skip: "{{ __shiftready_settled.skip }}"
            fail_on: never
          register: shiftready_postflight

        - name: Conclude
          ansible.builtin.import_role:
            name: shiftready.openshift.preflight
            tasks_from: report.yml
          vars:
            __shiftready_judged: "{{ __shiftready_collected.evidence }}"
            __shiftready_results: ["{{ shiftready_postflight }}"]
