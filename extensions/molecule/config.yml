---
# For every scenario. None has a Galaxy dependency, or a prepare or cleanup step.
dependency:
  name: galaxy
  enabled: false
ansible:
  env:
    ANSIBLE_COLLECTIONS_PATH: "${MOLECULE_SCENARIO_DIRECTORY}/../../../.dev" # an installed copy would win over the clone
scenario:
  create_sequence: [create]
  converge_sequence: [create, converge]
  destroy_sequence: [destroy]
