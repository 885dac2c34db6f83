---
- name: Destroy
  hosts: localhost
  gather_facts: false
  tasks:
    - name: End the lab
      ansible.builtin.command:
        argv: ["{{ ansible_playbook_python }}", -m, tests.lab.scenario, destroy, "{{ molecule_ephemeral_directory }}"]
        chdir: "{{ playbook_dir }}/../../.."
        removes: "{{ molecule_ephemeral_directory }}/lab*"
