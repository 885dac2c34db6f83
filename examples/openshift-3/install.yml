---
# Run it with: ansible-playbook -i hosts install.yml
# The playbook shiftready.openshift.install also shows the installer's output live and diagnoses a failure.
- name: Install OpenShift 3, with checks before and after
  hosts: OSEv3
  gather_facts: false
  vars:
    # openshift-ansible needs Ansible 2.9 or older, installed in a separate environment.
    shiftready_installer_command:
      - /opt/ansible-2.9/bin/ansible-playbook
      - --inventory={{ inventory_file }}
      - /usr/share/ansible/openshift-ansible/playbooks/deploy_cluster.yml
    shiftready_wait: 300
  pre_tasks:
    - name: Check the site before the install
      ansible.builtin.import_role:
        name: shiftready.openshift.preflight
  tasks:
    - name: Run the installer
      ansible.builtin.command:
        argv: "{{ shiftready_installer_command }}"
      changed_when: true
      run_once: true # noqa: run-once[task]
      delegate_to: localhost
      vars:
        ansible_become: false
  post_tasks:
    - name: Check that the cluster is healthy
      ansible.builtin.import_role:
        name: shiftready.openshift.postflight
