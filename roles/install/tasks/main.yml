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
        __shiftready_role: install

- name: Install
  when: not __shiftready_settled.replays
  tags: [always]
  ignore_errors: false
  any_errors_fatal: true
  vars:
    __shiftready_default_wait: 300
  block:
    - name: Read the installer command
      shiftready.openshift.install:
        step: start
        settled: "{{ __shiftready_settled.folder }}"
        command: "{{ shiftready_installer_command }}"
        variables: "{{ shiftready_installer_environment }}"
        wait: "{{ shiftready_wait | default(0) }}"
        fail_on: "{{ shiftready_fail_on }}"
      run_once: true # noqa: run-once[task]
      delegate_to: localhost
      # Those under [all:vars] reach localhost too, and may be in a vault that is not open.
      vars: &on_controller
        ansible_become: false
        ansible_become_pass: ""
        ansible_become_password: ""
        ansible_password: ""
        ansible_ssh_pass: ""
      register: __shiftready_install

    - name: Look at the site
      ansible.builtin.import_role:
        name: shiftready.openshift.preflight
        tasks_from: collect.yml

    - name: Judge the site and install
      run_once: true # noqa: run-once[task]
      delegate_to: localhost
      vars: *on_controller
      block:
        - name: Put the evidence of preflight together
          shiftready.openshift.collect:
            step: finish
            workspace: "{{ __shiftready_run.workspace }}"
          register: __shiftready_collected

        - name: Run the installer if preflight passes
          shiftready.openshift.install:
            step: run
            settled: "{{ __shiftready_settled.folder }}"
            workspace: "{{ __shiftready_install.workspace }}"
            evidence: "{{ __shiftready_collected.evidence }}"
            command: "{{ shiftready_installer_command }}"
            variables: "{{ shiftready_installer_environment }}"
            skip: "{{ __shiftready_settled.skip }}"
            fail_on: "{{ shiftready_fail_on }}"
            report_dir: "{{ shiftready_report_dir }}"
          timeout: 0 # a default for all tasks would cut the install short
          register: __shiftready_installed

    - name: Look at the cluster
      ansible.builtin.include_role:
        name: shiftready.openshift.postflight
        tasks_from: collect.yml
        apply:
          tags: [always]
      when: __shiftready_installed.following == "postflight"

    - name: Look for the cause
      ansible.builtin.include_role:
        name: shiftready.openshift.diagnose
        tasks_from: collect.yml
        apply:
          tags: [always]
      vars:
        __shiftready_installer_log: "{{ __shiftready_installed.log }}"
      when: __shiftready_installed.following == "diagnosis"

    - name: Conclude
      run_once: true # noqa: run-once[task]
      delegate_to: localhost
      vars: *on_controller
      block:
        - name: Put the evidence of every phase together
          shiftready.openshift.install:
            step: finish
            workspace: "{{ __shiftready_install.workspace }}"
            following: "{{ __shiftready_installed.following }}"
            evidence: "{{ __shiftready_collected.evidence }}"
          register: __shiftready_whole

        - name: Conclude
          ansible.builtin.import_role:
            name: shiftready.openshift.preflight
            tasks_from: report.yml
          vars:
            __shiftready_judged: "{{ __shiftready_whole.evidence }}"
