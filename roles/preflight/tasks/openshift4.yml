---
- name: Check install-config.yaml
  shiftready.openshift.check_install_config: &options
    evidence: "{{ __shiftready_run.evidence }}"
    fail_on: never # the report decides

- name: Check agent-config.yaml
  shiftready.openshift.check_agent_config: *options

- name: Check DNS records and addresses
  shiftready.openshift.check_dns: *options

- name: Check Ignition files and boot entries
  shiftready.openshift.check_ignition: *options

- name: Check the load balancer
  shiftready.openshift.check_load_balancer: *options

- name: Check firewalls
  shiftready.openshift.check_firewall: *options
  when: __shiftready_run.tests_connectivity

- name: Check hardware and operating systems
  shiftready.openshift.check_system: *options

- name: Check clocks
  shiftready.openshift.check_time: *options

- name: Check registries, repositories and the proxy
  shiftready.openshift.check_registry: *options
