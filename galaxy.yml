---
namespace: shiftready
name: openshift
version: 0.3.0
readme: README.md
authors:
  - Shiftready maintainers
description: Find what will break an OpenShift or OKD install or why it failed, and verify the finished cluster
license:
  - GPL-3.0-or-later
tags: [openshift, okd, preflight, postflight, infrastructure, linux]
repository: ""
build_ignore:
  - .ansible
  - .ansible-lint
  - .ci
  - .dev
  - .gitignore
  - .mypy_cache
  - .pytest_cache
  - .ruff_cache
  - .venv
  - benchmarks
  - changelogs/.plugin-cache.yaml
  - dist
  - extensions
  - pyproject.toml
  - scripts
  - shiftready-report
  # All of tests/ except sanity/, which ansible-test needs.
  - tests/[!s]*
  - tests/s[!a]*
