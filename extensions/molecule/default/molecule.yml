---
# The roles check the example files. This needs no root, no container engine and no network.
prerun: false
ansible:
  executor:
    args:
      ansible_playbook: [--inventory=inventory]
scenario:
  test_sequence: [destroy, create, converge, idempotence, verify, destroy]
