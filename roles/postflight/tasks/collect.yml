---
- name: Read the input
  shiftready.openshift.postflight:
    step: start
    settled: "{{ __shiftready_settled.folder }}"
    kubeconfig: "{{ shiftready_kubeconfig }}"
    wait: "{{ shiftready_wait }}"
    version: "{{ shiftready_version }}"
    offline: "{{ shiftready_offline }}"
    install_dir: "{{ shiftready_install_dir }}"
    cluster_domain: "{{ shiftready_cluster_domain }}"
    nodes: "{{ shiftready_nodes }}"
    lb_config: "{{ shiftready_lb_config }}"
    dns_files: "{{ shiftready_dns_files }}"
    boot_files: "{{ shiftready_boot_files }}"
    nameservers: "{{ shiftready_nameservers }}"
    vantage: "{{ shiftready_vantage }}"
    skip: "{{ __shiftready_settled.skip }}"
  run_once: true # noqa: run-once[task]
  delegate_to: localhost
  # Those under [all:vars] reach localhost too, and may be in a vault that is not open.
  vars: &on_controller
    ansible_become: false
    ansible_become_pass: ""
    ansible_become_password: ""
    ansible_password: ""
    ansible_ssh_pass: ""
  register: __shiftready_cluster

- name: Visit the hosts
  ansible.builtin.include_tasks:
    file: visit.yml
    apply:
      tags: [always]
  when: inventory_hostname in __shiftready_cluster.hosts

- name: Choose the host to look from
  shiftready.openshift.postflight:
    step: choose
    workspace: "{{ __shiftready_cluster.workspace }}"
  run_once: true # noqa: run-once[task]
  delegate_to: localhost
  vars: *on_controller
  register: __shiftready_chosen

- name: Look at the cluster from the controller
  shiftready.openshift.postflight:
    step: look
    settled: "{{ __shiftready_settled.folder }}"
    workspace: "{{ __shiftready_cluster.workspace }}"
    wait: "{{ shiftready_wait }}"
  when: __shiftready_chosen.on_controller
  run_once: true # noqa: run-once[task]
  delegate_to: localhost
  vars: *on_controller
  register: __shiftready_controller_look

- name: Look at the cluster from a master or the vantage host
  shiftready.openshift.postflight:
    step: look
    settled: "{{ __shiftready_settled.folder }}"
    workspace: "{{ __shiftready_cluster.workspace }}"
    wait: "{{ shiftready_wait }}"
  when: __shiftready_chosen.vantage != ""
  run_once: true # noqa: run-once[task]
  delegate_to: "{{ __shiftready_chosen.vantage | default('localhost', true) }}"
  # A host that fails here is a finding, so the report must still be reached.
  ignore_errors: true # noqa: ignore-errors
  ignore_unreachable: true
  timeout: "{{ __shiftready_cluster.wait | int + 600 }}"
  register: __shiftready_host_look

- name: Visit the hosts again, as time has passed
  ansible.builtin.include_tasks:
    file: visit.yml
    apply:
      tags: [always]
  when:
    - inventory_hostname in __shiftready_cluster.hosts
    - __shiftready_host_look.waited | default(__shiftready_controller_look.waited) | default(0) > 0

- name: Put the evidence together
  shiftready.openshift.postflight:
    step: finish
    workspace: "{{ __shiftready_cluster.workspace }}"
  run_once: true # noqa: run-once[task]
  delegate_to: localhost
  vars: *on_controller
  register: __shiftready_collected
