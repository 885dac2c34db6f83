---
- name: Make the install directory
  ansible.builtin.file:
    path: "{{ ignition_configs_dir }}"
    state: directory
    mode: "0700"

- name: Look for Ignition files
  ansible.builtin.stat:
    path: "{{ ignition_configs_dir }}/bootstrap.ign"
  register: ignition_configs_bootstrap

- name: Create the Ignition files
  when: not ignition_configs_bootstrap.stat.exists
  block:
    - name: Copy install-config.yaml, because the installer deletes it
      ansible.builtin.copy:
        src: "{{ ignition_configs_site_dir }}/install-config.yaml"
        dest: "{{ ignition_configs_dir }}/install-config.yaml"
        mode: "0600"

    - name: Run the installer
      ansible.builtin.command:
        argv: ["{{ ignition_configs_installer }}", create, ignition-configs, "--dir={{ ignition_configs_dir }}"]
        creates: "{{ ignition_configs_dir }}/bootstrap.ign"
