---
galaxy_info:
  author: Shiftready maintainers
  description: Prove an installed OpenShift or OKD cluster sound
  license: GPL-3.0-or-later
  min_ansible_version: "2.14"
dependencies: []
