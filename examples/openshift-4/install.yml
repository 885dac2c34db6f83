---
# Describe your site in site.yml, then run in this folder: ansible-playbook install.yml
- name: Install OpenShift 4, with checks before and after
  hosts: localhost
  gather_facts: false
  vars_files: [site.yml]
  vars:
    shiftready_wait: 600
  pre_tasks:
    - name: Check the site before the install
      ansible.builtin.import_role:
        name: shiftready.openshift.preflight
  tasks:
    - name: Replace this with your own tasks
      ansible.builtin.debug:
        msg: Boot the machines, wait for bootstrap-complete, remove bootstrap from the load balancer, approve the CSRs.

    - name: Wait for the install
      ansible.builtin.command:
        argv: [openshift-install, wait-for, install-complete, "--dir={{ shiftready_install_dir }}"]
      changed_when: false
      no_log: true # it prints kubeadmin's password
  post_tasks:
    - name: Check that the cluster is healthy
      ansible.builtin.import_role:
        name: shiftready.openshift.postflight
