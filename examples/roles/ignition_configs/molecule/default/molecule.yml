---
# Runs on this machine, with files only. It needs no root, no container engine and no network.
prerun: false
dependency:
  name: galaxy
  enabled: false
ansible:
  executor:
    args:
      ansible_playbook: [--inventory=inventory]
scenario:
  test_sequence: [destroy, converge, idempotence, verify, destroy]
