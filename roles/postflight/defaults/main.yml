---
shiftready_kubeconfig: ""
shiftready_wait: "{{ __shiftready_default_wait | default(0) }}"
shiftready_version: ""
shiftready_offline: false
shiftready_install_dir: ""
shiftready_cluster_domain: ""
shiftready_nodes: []
shiftready_lb_config: []
shiftready_dns_files: []
shiftready_boot_files: []
shiftready_nameservers: []
shiftready_vantage: ""
shiftready_skip: []
shiftready_fail_on: fail
shiftready_report_dir: shiftready-report
shiftready_evidence: ""
shiftready_anonymize: false
