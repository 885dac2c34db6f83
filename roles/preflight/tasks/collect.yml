---
- name: Read the input
  shiftready.openshift.collect:
    step: start
    settled: "{{ __shiftready_settled.folder }}"
    version: "{{ shiftready_version }}"
    inventory: "{{ shiftready_inventory }}"
    offline: "{{ shiftready_offline }}"
    installer_command: "{{ shiftready_installer_command }}"
    skip: "{{ __shiftready_settled.skip }}"
    install_dir: "{{ shiftready_install_dir }}"
    cluster_domain: "{{ shiftready_cluster_domain }}"
    nodes: "{{ shiftready_nodes }}"
    lb_config: "{{ shiftready_lb_config }}"
    address: "{{ shiftready_lb_address }}"
    dns_files: "{{ shiftready_dns_files }}"
    boot_files: "{{ shiftready_boot_files }}"
    nameservers: "{{ shiftready_nameservers }}"
    ignition_url: "{{ shiftready_ignition_url }}"
    vantage: "{{ shiftready_vantage }}"
    nodes_booted: "{{ shiftready_nodes_booted }}"
    etcd_disk_test: "{{ shiftready_etcd_disk_test }}"
    etcd_dir: "{{ shiftready_etcd_dir }}"
    release_image: "{{ shiftready_release_image }}"
    logs: "{{ shiftready_logs if __shiftready_diagnosis is defined else omit }}"
    diagnosis: "{{ __shiftready_diagnosis | default(omit) }}"
  run_once: true # noqa: run-once[task]
  delegate_to: localhost
  # Those under [all:vars] reach localhost too, and may be in a vault that is not open.
  vars:
    ansible_become: false
    ansible_become_pass: ""
    ansible_become_password: ""
    ansible_password: ""
    ansible_ssh_pass: ""
  register: __shiftready_run

- name: Read the files and look at the network from the vantage host
  shiftready.openshift.collect:
    step: vantage
    settled: "{{ __shiftready_settled.folder }}"
    ignition_url: "{{ shiftready_ignition_url }}"
    workspace: "{{ __shiftready_run.workspace }}"
  when: __shiftready_run.vantage != ""
  run_once: true # noqa: run-once[task]
  delegate_to: "{{ __shiftready_run.vantage | default('localhost', true) }}"
  # A host that fails here is a finding, so the report must still be reached.
  ignore_errors: true # noqa: ignore-errors
  ignore_unreachable: true
  timeout: 180

- name: Visit the hosts
  ansible.builtin.import_tasks: visit.yml
