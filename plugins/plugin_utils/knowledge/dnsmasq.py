"""The options of dnsmasq. Source: `opts` in src/option.c and `opttab` in src/dhcp-common.c, as of January 2026."""

from __future__ import annotations


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


WITHOUT_VALUE = _words(
    """
    all-servers bind-dynamic bind-interfaces bogus-priv clear-on-reload conntrack dhcp-authoritative
    dhcp-client-update dhcp-fqdn dhcp-ignore-clid dhcp-no-override dhcp-rapid-commit dhcp-sequential-ip
    dns-loop-detect dnssec dnssec-debug dnssec-no-timecheck do-0x20-encode domain-needed enable-ra expand-hosts
    filter-A filter-AAAA filterwin2k help keep-in-foreground leasefile-ro localise-queries localmx log-debug
    log-dhcp no-0x20-encode no-daemon no-hosts no-ident no-negcache no-ping no-poll no-resolv no-round-robin
    proxy-dnssec quiet-dhcp quiet-dhcp6 quiet-ra quiet-tftp read-ethers rebind-localhost-ok script-arp
    script-on-renewal selfmx stop-dns-rebind strict-order strip-mac strip-subnet test tftp-lowercase
    tftp-no-blocksize tftp-no-fail tftp-secure tftp-single-port version
    """
)
WITH_VALUE = _words(
    """
    add-cpe-id addn-hosts address alias auth-peer auth-sec-servers auth-server auth-soa auth-ttl auth-zone
    bogus-nxdomain bridge-interface caa-record cache-rr cname conf-dir conf-script connmark-allowlist dhcp-boot
    dhcp-circuitid dhcp-duid dhcp-host dhcp-hostsdir dhcp-hostsfile dhcp-ignore dhcp-lease dhcp-lease-max
    dhcp-luascript dhcp-mac dhcp-match dhcp-name-match dhcp-option dhcp-option-force dhcp-option-pxe dhcp-optsdir
    dhcp-optsfile dhcp-pxe-vendor dhcp-range dhcp-relay dhcp-remoteid dhcp-reply-delay dhcp-script dhcp-scriptuser
    dhcp-split-relay dhcp-subscrid dhcp-ttl dhcp-userclass dhcp-vendorclass dns-forward-max dns-rr dnssec-limits
    dnssec-timestamp domain domain-suffix dumpfile dumpmask dynamic-host edns-packet-max except-interface filter-rr
    host-record hostsdir ignore-address interface interface-name ipset listen-address local local-ttl log-facility
    max-cache-ttl max-port max-tcp-connections max-ttl min-cache-ttl min-port mx-host mx-target naptr-record neg-ttl
    nftset no-dhcp-interface no-dhcpv4-interface no-dhcpv6-interface port port-limit ptr-record pxe-prompt
    pxe-service query-port ra-param rebind-domain-ok rev-server server servers-file shared-network srv-host
    synth-domain tag-if tftp-max tftp-mtu tftp-port-range tftp-root trust-anchor txt-record
    """
)
_WITH_OR_WITHOUT = _words(
    """
    add-mac add-subnet bootp-dynamic cache-size conf-file connmark-allowlist-enable dhcp-alternate-port
    dhcp-broadcast dhcp-generate-names dhcp-ignore-names dhcp-leasefile dhcp-proxy dnssec-check-unsigned enable-dbus
    enable-tftp enable-ubus fast-dns-retry group leasequery local-service log-async log-queries pid-file resolv-file
    tftp-unique-root umbrella use-stale-cache user
    """
)
OPTIONS = WITHOUT_VALUE | WITH_VALUE | _WITH_OR_WITHOUT

_DHCP_OPTIONS = _words(
    """
    netmask=1 time-offset=2 router=3 dns-server=6 log-server=7 lpr-server=9 boot-file-size=13 domain-name=15
    swap-server=16 root-path=17 extension-path=18 ip-forward-enable=19 non-local-source-routing=20 policy-filter=21
    max-datagram-reassembly=22 default-ttl=23 mtu=26 all-subnets-local=27 router-discovery=31 router-solicitation=32
    static-route=33 trailer-encapsulation=34 arp-timeout=35 ethernet-encap=36 tcp-ttl=37 tcp-keepalive=38
    nis-domain=40 nis-server=41 ntp-server=42 netbios-ns=44 netbios-dd=45 netbios-nodetype=46 netbios-scope=47
    x-windows-fs=48 x-windows-dm=49 t1=58 t2=59 vendor-class=60 nis+-domain=64 nis+-server=65 tftp-server=66
    bootfile-name=67 mobile-ip-home=68 smtp-server=69 pop3-server=70 nntp-server=71 irc-server=74 user-class=77
    rapid-commit=80 last-transaction=91 associated-ip=92 client-arch=93 client-interface-id=94 client-machine-id=97
    posix-timezone=100 tzdb-timezone=101 ipv6-only=108 captive-portal=114 domain-search=119 sip-server=120
    classless-static-route=121 vendor-id-encap=125 tftp-server-address=150 server-ip-address=255
    """
)
DHCP_OPTION_NUMBERS = dict(pair.split("=") for pair in sorted(_DHCP_OPTIONS))
DHCP_ADDRESS_OPTIONS = _words("1 3 6 7 9 16 21 28 32 33 41 42 44 45 48 49 50 54 65 68 69 70 71 74 92 150 255")
PXE_SYSTEMS = _words(
    """
    x86pc pc98 ia64_efi alpha arc_x86 intel_lean_client ia32_efi x86-64_efi xscale_efi bc_efi arm32_efi arm64_efi
    """
)
