"""Scripts that install the machines of the example site."""

VIRT_INSTALL = r"""#!/bin/bash
set -euo pipefail
DOMAIN=ocp.example.test
WEB=http://192.0.2.5:8080
declare -A LAST=([bootstrap]=20 [master0]=21 [master1]=22 [master2]=23 [worker0]=31 [worker1]=32)

create() {
    local name=$1 role=$2
    local ip="ip=192.0.2.${LAST[$name]}::192.0.2.1:255.255.255.0:$name.$DOMAIN:enp1s0:none nameserver=192.0.2.5"
    sudo virt-install --name "ocp-$name" --memory 16384 --vcpus 4 --disk size=120 --noautoconsole \
        --network "bridge=br0,mac=52:54:00:00:00:${LAST[$name]}" \
        --install kernel=$WEB/live-kernel,initrd=$WEB/live-initramfs.img \
        --extra-args "$ip coreos.live.rootfs_url=$WEB/live-rootfs.img" \
        --extra-args "coreos.inst.install_dev=/dev/vda coreos.inst.ignition_url=$WEB/$role.ign"
}

create bootstrap bootstrap
for number in {0..2}; do create master$number master; done
for number in $(seq 0 1); do create worker$number worker; done
"""
COREOS_INSTALLER = r"""#!/bin/sh
# Each machine has booted the live ISO, and has its address from nmtui.
web=192.0.2.5:8080
for host in bootstrap master0 master1 master2 worker0 worker1; do
    case $host in
    master*) role=master ;;
    worker*) role=worker ;;
    *) role=bootstrap ;;
    esac
    ssh core@$host.ocp.example.test <<END
sudo coreos-installer install /dev/sda --copy-network --ignition-url=http://$web/$role.ign --insecure-ignition
END
done
"""
README = r"""# Installing

You'll need the ISO. coreos-installer install writes it to the disk - don't interrupt that.

```sh
$ export WEB=http://192.0.2.5:8080
```

1. On the bootstrap machine:

   ```console
   [core@localhost ~]$ sudo coreos-installer install /dev/sda \
       --ignition-url=$WEB/bootstrap.ign --insecure-ignition
   Installing CoreOS, which can't be undone
   ```

2. On a master, run `sudo coreos-installer install /dev/sda -I $WEB/master.ign --insecure-ignition`.

> For worker0, press Tab and add:
>
>     ip=192.0.2.31::192.0.2.1:255.255.255.0:worker0.ocp.example.test::none
>     nameserver=192.0.2.5
>     coreos.inst.install_dev=/dev/sda
>     coreos.inst.ignition_url=http://192.0.2.5:8080/worker.ign
"""
