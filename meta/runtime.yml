---
requires_ansible: ">=2.14.0"
action_groups:
  # These take fail_on, skip, waivers, version and evidence.
  checks:
    - check_agent_config
    - check_cluster
    - check_dns
    - check_firewall
    - check_hostname
    - check_ignition
    - check_install_config
    - check_inventory
    - check_load_balancer
    - check_ports
    - check_registry
    - check_resolv_conf
    - check_system
    - check_time
  # These also take the description of a 4.x site, such as install_dir, nodes and offline.
  site:
    - check_agent_config
    - check_cluster
    - check_dns
    - check_ignition
    - check_install_config
    - check_load_balancer
