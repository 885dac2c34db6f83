---
# Preflight, an installer on Ansible 2.9 and postflight give one report.
# Needs the lab, and so root: see docs/molecule.md.
prerun: false
ansible:
  env:
    PATH: "../lab/bin:${PATH}" # its ansible-playbook enters the lab
    ANSIBLE_LOCALHOST_WARNING: "false"
  playbooks:
    create: ../lab/create.yml
    destroy: ../lab/destroy.yml
scenario:
  test_sequence: [destroy, create, converge, verify, destroy]
