---
- name: Create
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Make the folder for the faulty site and the reports
      ansible.builtin.file:
        path: "{{ __shiftready_work }}"
        state: directory
        mode: "0700"

    - name: Make a faulty site from the example, without the DNS record api-int
      ansible.builtin.copy:
        content: "{{ lookup('ansible.builtin.file', __shiftready_site ~ '/forward.zone') | regex_replace('api-int .*', '') }}\n"
        dest: "{{ __shiftready_work }}/forward.zone"
        mode: "0600"
