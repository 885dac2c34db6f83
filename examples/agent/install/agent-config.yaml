apiVersion: v1beta1
kind: AgentConfig
metadata:
  name: ocp
rendezvousIP: 192.0.2.21
additionalNTPSources:
  - ntp.example.test
hosts:
  - hostname: master0
    role: master
    rootDeviceHints:
      deviceName: /dev/sda
    interfaces:
      - name: eno1
        macAddress: "52:54:00:00:21:01"
      - name: eno2
        macAddress: "52:54:00:00:21:02"
    networkConfig:
      interfaces:
        - name: bond0
          type: bond
          state: up
          link-aggregation:
            mode: active-backup
            port: [eno1, eno2]
          ipv4:
            enabled: false
          ipv6:
            enabled: false
        - name: bond0.100
          type: vlan
          state: up
          vlan:
            base-iface: bond0
            id: 100
          ipv4:
            enabled: true
            dhcp: false
            address:
              - ip: 192.0.2.21
                prefix-length: 24
          ipv6:
            enabled: false
      dns-resolver:
        config:
          server: [192.0.2.5]
      routes:
        config:
          - destination: 0.0.0.0/0
            next-hop-address: 192.0.2.1
            next-hop-interface: bond0.100
  - hostname: master1
    role: master
    rootDeviceHints:
      deviceName: /dev/sda
    interfaces:
      - name: eno1
        macAddress: "52:54:00:00:22:01"
      - name: eno2
        macAddress: "52:54:00:00:22:02"
    networkConfig:
      interfaces:
        - name: bond0
          type: bond
          state: up
          link-aggregation:
            mode: active-backup
            port: [eno1, eno2]
          ipv4:
            enabled: false
          ipv6:
            enabled: false
        - name: bond0.100
          type: vlan
          state: up
          vlan:
            base-iface: bond0
            id: 100
          ipv4:
            enabled: true
            dhcp: false
            address:
              - ip: 192.0.2.22
                prefix-length: 24
          ipv6:
            enabled: false
      dns-resolver:
        config:
          server: [192.0.2.5]
      routes:
        config:
          - destination: 0.0.0.0/0
            next-hop-address: 192.0.2.1
            next-hop-interface: bond0.100
  - hostname: master2
    role: master
    rootDeviceHints:
      deviceName: /dev/sda
    interfaces:
      - name: eno1
        macAddress: "52:54:00:00:23:01"
      - name: eno2
        macAddress: "52:54:00:00:23:02"
    networkConfig:
      interfaces:
        - name: bond0
          type: bond
          state: up
          link-aggregation:
            mode: active-backup
            port: [eno1, eno2]
          ipv4:
            enabled: false
          ipv6:
            enabled: false
        - name: bond0.100
          type: vlan
          state: up
          vlan:
            base-iface: bond0
            id: 100
          ipv4:
            enabled: true
            dhcp: false
            address:
              - ip: 192.0.2.23
                prefix-length: 24
          ipv6:
            enabled: false
      dns-resolver:
        config:
          server: [192.0.2.5]
      routes:
        config:
          - destination: 0.0.0.0/0
            next-hop-address: 192.0.2.1
            next-hop-interface: bond0.100
