---
# Runs against the lab: tests/lab/test_postflight3.py builds the hosts and starts Molecule among them.
prerun: false
dependency:
  name: galaxy
  enabled: false
ansible:
  executor:
    args:
      ansible_playbook:
        - --inventory=${SHIFTREADY_LAB}/hosts
scenario:
  test_sequence: [converge, verify]
