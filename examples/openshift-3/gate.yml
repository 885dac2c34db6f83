---
# If a check fails, no later play runs.
- name: Preflight
  ansible.builtin.import_playbook: shiftready.openshift.preflight

- name: Prepare the nodes
  hosts: nodes
  gather_facts: false
  tasks:
    - name: Replace this with your own tasks
      ansible.builtin.debug:
        msg: The gate was open.
