---
# What the checks need to know, mostly from the variables that helper.yml has already.
shiftready_version: "4.16"
shiftready_cluster_domain: "{{ helper_domain }}"
shiftready_nodes: "{{ helper_nodes }}"
shiftready_waivers:
  - id: system.memory
    hosts: [bootstrap]
    reason: The hypervisor has only 12 GiB to spare, and this machine is deleted after the install.
