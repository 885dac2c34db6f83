---
- name: Create
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Build the lab
      ansible.builtin.command:
        argv:
          - "{{ ansible_playbook_python }}"
          - -m
          - tests.lab.scenario
          - create
          - "{{ molecule_ephemeral_directory }}"
          - "{{ molecule_scenario_directory | basename }}"
        chdir: "{{ playbook_dir }}/../../.."
      register: __shiftready_lab
      changed_when: __shiftready_lab.rc == 0
      failed_when: false

    - name: Say why there is no lab
      ansible.builtin.fail:
        msg: "{{ __shiftready_lab.stderr }}"
      when: __shiftready_lab.rc != 0
