---
# For every scenario. None has a Galaxy dependency, or a prepare or cleanup step.
dependency:
  name: galaxy
  enabled: false
scenario:
  create_sequence: [create]
  converge_sequence: [create, converge]
  destroy_sequence: [destroy]
