---
- name: Destroy
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Remove the faulty site and the reports
      ansible.builtin.file:
        path: "{{ __shiftready_work }}"
        state: absent
