---
# With localhost and every host in one play, no --limit and no broken inventory can leave the gate out.
- name: Preflight
  # Masters come first, so that the tasks that run once can work out what stands beside the installer's variables.
  hosts: "{{ 'masters:' if groups.masters is defined else '' }}*:localhost"
  gather_facts: false
  strategy: linear
  any_errors_fatal: true
  tags: [always]
  tasks:
    - name: Run the preflight role
      ansible.builtin.import_role:
        name: shiftready.openshift.preflight
        rolespec_validate: false # would run once for each host; the modules validate the same values
