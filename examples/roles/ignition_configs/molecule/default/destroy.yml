---
- name: Destroy
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Remove all that the scenario wrote
      ansible.builtin.file:
        path: "{{ scenario_work }}"
        state: absent
