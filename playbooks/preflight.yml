---
# With localhost and every host in one play, no --limit and no broken inventory can bypass the gate.
- name: Preflight
  # Masters come first, so that tasks that run once can evaluate templates that use the installer's variables.
  hosts: "{{ 'masters:' if groups.masters is defined else '' }}*:localhost"
  gather_facts: false
  strategy: linear
  any_errors_fatal: true
  tags: [always]
  tasks:
    - name: Run the preflight role
      ansible.builtin.import_role:
        name: shiftready.openshift.preflight
        rolespec_validate: false # would run once for each host; the role's first task validates the same values
