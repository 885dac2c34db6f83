---
# Runs helper.yml, unchanged, between two preflights. Run in this folder: ansible-playbook -i hosts checked.yml
- name: Check the plan before the helper node is changed
  hosts: helpers
  vars_files: [checks.yml]
  pre_tasks:
    - name: "Site rule: look for the management NIC"
      ansible.builtin.set_fact:
        helper_has_management_nic: "{{ 'eth1' in ansible_facts.interfaces }}"
      tags: [always] # as the role is

    - name: Check install-config.yaml, the node list and the site rule
      ansible.builtin.import_role:
        name: shiftready.openshift.preflight
      vars:
        shiftready_offline: true # DNS and the load balancer do not exist yet
        shiftready_install_dir: "{{ playbook_dir }}/install"
        shiftready_report_dir: shiftready-report/before
        shiftready_findings:
          - id: corp.management_nic
            status: "{{ 'pass' if helper_has_management_nic | bool else 'fail' }}"
            message: "The management NIC eth1 is {{ 'present' if helper_has_management_nic | bool else 'missing' }}."
            fix: Add a second NIC to the helper node, in the management VLAN.
            hosts: ["{{ inventory_hostname }}"]

- name: Run the existing playbook
  ansible.builtin.import_playbook: helper.yml

- name: Check what the helper node now serves
  hosts: helpers
  gather_facts: false
  become: true # to read the firewall
  vars_files: [checks.yml]
  post_tasks:
    - name: Check the written files and the running servers
      ansible.builtin.import_role:
        name: shiftready.openshift.preflight
      vars:
        shiftready_vantage: "{{ inventory_hostname }}"
        shiftready_nameservers: ["{{ helper_address }}"]
        shiftready_dns_files: "{{ helper_bind.config }}"
        shiftready_lb_config: /etc/haproxy/haproxy.cfg
