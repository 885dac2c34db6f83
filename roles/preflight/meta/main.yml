---
galaxy_info:
  author: Shiftready maintainers
  description: Find what will break an OpenShift or OKD install before it starts
  license: GPL-3.0-or-later
  min_ansible_version: "2.14"
# Ansible compares parameters before it templates them, so it would skip the role for a second site.
allow_duplicates: true
dependencies: []
