---
# Run in this folder: ansible-playbook shiftready.openshift.preflight -e @site.yml
shiftready_version: 4.18.3
shiftready_install_dir: install
shiftready_dns_files: dnsmasq.conf
shiftready_mirror_files: cluster-resources
# These addresses are examples. For a real site, remove this line so that its servers are tested too.
shiftready_offline: true
