---
all:
  vars:
    __shiftready_work: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/work"
    __shiftready_site: "{{ playbook_dir }}/../../../examples/openshift-4"
  children:
    bastions:
      hosts:
        bastion:
          ansible_connection: local
          ansible_python_interpreter: "{{ ansible_playbook_python }}"
