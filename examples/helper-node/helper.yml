---
# Sets up DNS and the load balancer for a cluster.
- name: Set up the helper node
  hosts: helpers
  become: true
  tasks:
    - name: Install BIND and HAProxy
      ansible.builtin.package:
        name: ["{{ helper_bind.package }}", haproxy]
      tags: [packages]

    - name: Configure BIND
      ansible.builtin.template:
        src: "{{ item.name }}.j2"
        dest: "{{ item.dest }}"
        mode: "0644"
      loop:
        - {name: named.conf, dest: "{{ helper_bind.config }}"}
        - {name: forward.zone, dest: "{{ helper_bind.zones }}/forward.zone"}
        - {name: reverse.zone, dest: "{{ helper_bind.zones }}/reverse.zone"}
      notify: Restart BIND

    - name: Configure HAProxy
      ansible.builtin.template:
        src: haproxy.cfg.j2
        dest: /etc/haproxy/haproxy.cfg
        mode: "0644"
      notify: Restart HAProxy

  handlers:
    - name: Restart BIND
      ansible.builtin.service:
        name: named
        state: restarted
        enabled: true

    - name: Restart HAProxy
      ansible.builtin.service:
        name: haproxy
        state: restarted
        enabled: true
