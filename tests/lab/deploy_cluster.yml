---
# Stands in for openshift-ansible, on Ansible 2.9: it starts the lab's services, then waits as the installer does.
- name: Install
  hosts: OSEv3
  gather_facts: false
  vars:
    ansible_python_interpreter: auto_silent
  tasks:
    - name: Say which Ansible this is
      ansible.builtin.debug:
        msg: "Running on Ansible {{ ansible_version.full }}"
      run_once: true # noqa: run-once[task]

    - name: Cut the masters off from each other
      ansible.builtin.command:
        argv: [nft, "table bridge cut { chain forward { type filter hook forward priority 0; tcp dport 2380 drop; }; }"]
      changed_when: true
      when: shiftready_cut | default(false)
      run_once: true # noqa: run-once[task]
      delegate_to: localhost

    - name: Start the services
      ansible.builtin.raw: sh /opt/site/start
      changed_when: true
      when: not shiftready_cut | default(false)

    - name: Wait for etcd
      ansible.builtin.uri:
        url: "https://{{ inventory_hostname }}:2379/health"
        client_cert: "{{ playbook_dir }}/etcd-client.pem"
        validate_certs: false
      register: shiftready_etcd
      until: shiftready_etcd.status == 200
      retries: 72
      delay: 1
      when: inventory_hostname in groups.etcd and not shiftready_cut | default(false)
      delegate_to: localhost
      vars:
        ansible_python_interpreter: "{{ ansible_playbook_python }}"

    - name: Wait for all control plane pods to come up and become ready
      ansible.builtin.uri:
        url: "https://{{ inventory_hostname }}:8443/api/v1/namespaces/kube-system/pods/master-api-{{ inventory_hostname }}"
        headers: {Authorization: Bearer token-of-a-reader}
        validate_certs: false
      register: shiftready_pod
      until: shiftready_pod.status == 200
      retries: "{{ 1 if shiftready_cut | default(false) else 72 }}"
      delay: 1
      ignore_errors: true # noqa: ignore-errors
      when: inventory_hostname in groups.masters
      delegate_to: localhost
      vars:
        ansible_python_interpreter: "{{ ansible_playbook_python }}"

    - name: Report control plane errors
      ansible.builtin.fail:
        msg: Control plane pods didn't come up
      when: shiftready_pod is failed
