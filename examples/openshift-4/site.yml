---
# Run in this folder: ansible-playbook shiftready.openshift.preflight -e @site.yml
shiftready_version: "4.16"
shiftready_install_dir: install
shiftready_lb_config: haproxy.cfg
shiftready_dns_files: [forward.zone, reverse.zone]
shiftready_boot_files: [pxelinux.cfg, dhcpd.conf]
# These addresses are examples. For a real site, remove this line so that its servers are tested too.
shiftready_offline: true
