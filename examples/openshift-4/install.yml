---
# From this folder, with your site in site.yml: ansible-playbook install.yml
- name: Install OpenShift 4 between its checks
  hosts: localhost
  gather_facts: false
  vars_files: [site.yml]
  vars:
    shiftready_wait: 600
  pre_tasks:
    - name: Will the install work?
      ansible.builtin.import_role:
        name: shiftready.openshift.preflight
  tasks:
    - name: Stand in for your own tasks
      ansible.builtin.debug:
        msg: Boot the machines, wait for bootstrap-complete, take bootstrap out of the pools, approve the workers.

    - name: Wait for the install
      ansible.builtin.command:
        argv: [openshift-install, wait-for, install-complete, "--dir={{ shiftready_install_dir }}"]
      changed_when: false
      no_log: true # it prints the password of kubeadmin
  post_tasks:
    - name: Is the cluster sound?
      ansible.builtin.import_role:
        name: shiftready.openshift.postflight
