---
- name: Check the inventory and the installer
  shiftready.openshift.check_inventory: &options
    evidence: "{{ __shiftready_run.evidence }}"
    fail_on: never # the report decides

- name: Check host names
  shiftready.openshift.check_hostname: *options

- name: Check resolv.conf
  shiftready.openshift.check_resolv_conf: *options

- name: Check DNS records and addresses
  shiftready.openshift.check_dns: *options

- name: Check listening ports
  shiftready.openshift.check_ports: *options

- name: Check firewalls and the load balancer
  shiftready.openshift.check_firewall: *options

- name: Check hardware and operating systems
  shiftready.openshift.check_system: *options

- name: Check clocks
  shiftready.openshift.check_time: *options

- name: Check registries, repositories and the proxy
  shiftready.openshift.check_registry: *options
