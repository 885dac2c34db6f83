---
all:
  vars:
    scenario_work: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/work"
  children:
    bastions:
      hosts:
        bastion:
          ansible_connection: local
          ansible_python_interpreter: "{{ ansible_playbook_python }}"
          ignition_configs_installer: "{{ playbook_dir }}/openshift-install"
          shiftready_offline: true # the addresses in site/ are examples
