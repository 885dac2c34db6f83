---
- name: Begin on the controller
  run_once: true # noqa: run-once[task]
  delegate_to: localhost
  # Those under [all:vars] reach localhost too, and may be in a vault that is not open.
  vars:
    ansible_become: false
    ansible_become_pass: ""
    ansible_become_password: ""
    ansible_password: ""
    ansible_ssh_pass: ""
  block:
    # A task that runs once gets only its first host's variables. Through `settled` it gets those of the others.
    - name: Compare the variables of all hosts
      shiftready.openshift.settle:
        role: "{{ __shiftready_role }}"
      register: __shiftready_settled

    - name: Judge the saved evidence
      ansible.builtin.include_tasks:
        file: report.yml
        apply:
          tags: [always]
          run_once: true
          delegate_to: localhost
      vars:
        __shiftready_judged: "{{ __shiftready_settled.evidence }}"
      when: __shiftready_settled.replays
