---
helper_address: 192.0.2.5
helper_domain: ocp.example.test
helper_reverse_zone: 2.0.192.in-addr.arpa
helper_forwarders: [192.0.2.1]
helper_nodes:
  - {name: bootstrap, role: bootstrap, address: 192.0.2.20, memory_gb: 12}
  - {name: master0, role: master, address: 192.0.2.21, memory_gb: 16}
  - {name: master1, role: master, address: 192.0.2.22, memory_gb: 16}
  - {name: master2, role: master, address: 192.0.2.23, memory_gb: 16}
  - {name: worker0, role: worker, address: 192.0.2.31, memory_gb: 8}
  - {name: worker1, role: worker, address: 192.0.2.32, memory_gb: 8}
helper_bind_by_family:
  Debian: {package: bind9, config: /etc/bind/named.conf, zones: /var/cache/bind}
  RedHat: {package: bind, config: /etc/named.conf, zones: /var/named}
helper_bind: "{{ helper_bind_by_family[ansible_facts.os_family] }}"
