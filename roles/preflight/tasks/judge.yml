---
- name: Judge and report on the controller
  run_once: true # noqa: run-once[task]
  delegate_to: localhost
  block:
    - name: Put the evidence together
      shiftready.openshift.collect:
        step: finish
        workspace: "{{ __shiftready_run.workspace }}"
      register: __shiftready_collected

    - name: Check the inventory and the installer
      shiftready.openshift.check_inventory:
        evidence: "{{ __shiftready_collected.evidence }}"
        skip: "{{ __shiftready_settled.skip }}"
        fail_on: never
      register: __shiftready_inventory_check
      when: __shiftready_run.generation == 3

    - name: Check host names
      shiftready.openshift.check_hostname:
        evidence: "{{ __shiftready_collected.evidence }}"
        skip: "{{ __shiftready_settled.skip }}"
        fail_on: never
      register: __shiftready_hostname_check
      when: __shiftready_run.generation == 3

    - name: Check resolvers
      shiftready.openshift.check_resolv_conf:
        evidence: "{{ __shiftready_collected.evidence }}"
        skip: "{{ __shiftready_settled.skip }}"
        fail_on: never
      register: __shiftready_resolv_conf_check
      when: __shiftready_run.generation == 3

    - name: Check DNS records and addresses
      shiftready.openshift.check_dns:
        evidence: "{{ __shiftready_collected.evidence }}"
        skip: "{{ __shiftready_settled.skip }}"
        fail_on: never
      register: __shiftready_dns_check

    - name: Check listen ports
      shiftready.openshift.check_ports:
        evidence: "{{ __shiftready_collected.evidence }}"
        skip: "{{ __shiftready_settled.skip }}"
        fail_on: never
      register: __shiftready_ports_check
      when: __shiftready_run.generation == 3

    - name: Check firewalls and the balancer
      shiftready.openshift.check_firewall:
        evidence: "{{ __shiftready_collected.evidence }}"
        skip: "{{ __shiftready_settled.skip }}"
        fail_on: never
      register: __shiftready_firewall_check
      when: __shiftready_run.rehearses

    - name: Check install-config.yaml
      shiftready.openshift.check_install_config:
        evidence: "{{ __shiftready_collected.evidence }}"
        skip: "{{ __shiftready_settled.skip }}"
        fail_on: never
      register: __shiftready_install_config_check
      when: __shiftready_run.generation == 4

    - name: Check Ignition files and boot entries
      shiftready.openshift.check_ignition:
        evidence: "{{ __shiftready_collected.evidence }}"
        skip: "{{ __shiftready_settled.skip }}"
        fail_on: never
      register: __shiftready_ignition_check
      when: __shiftready_run.generation == 4

    - name: Check the load balancer
      shiftready.openshift.check_load_balancer:
        evidence: "{{ __shiftready_collected.evidence }}"
        skip: "{{ __shiftready_settled.skip }}"
        fail_on: never
      register: __shiftready_load_balancer_check
      when: __shiftready_run.generation == 4

    - name: Check hardware and systems
      shiftready.openshift.check_system:
        evidence: "{{ __shiftready_collected.evidence }}"
        skip: "{{ __shiftready_settled.skip }}"
        fail_on: never
      register: __shiftready_system_check

    - name: Check clocks
      shiftready.openshift.check_time:
        evidence: "{{ __shiftready_collected.evidence }}"
        skip: "{{ __shiftready_settled.skip }}"
        fail_on: never
      register: __shiftready_time_check

    - name: Check registries, repositories and the proxy
      shiftready.openshift.check_registry:
        evidence: "{{ __shiftready_collected.evidence }}"
        skip: "{{ __shiftready_settled.skip }}"
        fail_on: never
      register: __shiftready_registry_check

    - name: Conclude
      ansible.builtin.import_tasks: report.yml
      vars:
        __shiftready_judged: "{{ __shiftready_collected.evidence }}"
        __shiftready_results:
          - "{{ __shiftready_inventory_check }}"
          - "{{ __shiftready_hostname_check }}"
          - "{{ __shiftready_resolv_conf_check }}"
          - "{{ __shiftready_dns_check }}"
          - "{{ __shiftready_ports_check }}"
          - "{{ __shiftready_firewall_check }}"
          - "{{ __shiftready_install_config_check }}"
          - "{{ __shiftready_ignition_check }}"
          - "{{ __shiftready_load_balancer_check }}"
          - "{{ __shiftready_system_check }}"
          - "{{ __shiftready_time_check }}"
          - "{{ __shiftready_registry_check }}"
