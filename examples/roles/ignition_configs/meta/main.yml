---
galaxy_info:
  role_name: ignition_configs
  namespace: example
  author: Shiftready maintainers
  description: Create the Ignition files of a site that has passed preflight
  license: GPL-3.0-or-later
  min_ansible_version: "2.14"
dependencies:
  - role: shiftready.openshift.preflight
    shiftready_version: "{{ ignition_configs_release }}"
    shiftready_install_dir: "{{ ignition_configs_site_dir }}"
    shiftready_lb_config: "{{ ignition_configs_site_dir }}/haproxy.cfg"
    shiftready_dns_files: "{{ ignition_configs_site_dir }}/*.zone"
