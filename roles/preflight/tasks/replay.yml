---
- name: Replay on the controller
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
    # Once for all hosts, so that they agree where only the first master has the variable.
    - name: See whether evidence is given
      ansible.builtin.set_fact:
        __shiftready_replays: "{{ shiftready_evidence | default('', true) != '' }}"

    - name: Judge the saved evidence
      ansible.builtin.include_tasks:
        file: report.yml
        apply:
          tags: [always]
          run_once: true
          delegate_to: localhost
      vars:
        __shiftready_judged: "{{ shiftready_evidence }}"
      when: __shiftready_replays | bool
