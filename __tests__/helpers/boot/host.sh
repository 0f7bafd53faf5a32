#!/bin/bash
# host.sh FOLDER NAME CGROUP...
# Boots a host in the lab, and returns when it has powered off. Its disk lasts as long as the lab.
set -euo pipefail

here=${0%/*}
# shellcheck source-path=SCRIPTDIR source=isolated.sh
source "$here/isolated.sh"

folder=$1 name=$2
shift 2
disk=/run/hosts/$name
root=$disk/root

make_disk() {
  local path lower
  for path in "" "${OVERLAID[@]}"; do
    local part=$disk/part${path//\//-}
    lower=/run/layer$path/${path:+:/run/machine$path}
    mkdir -p "$part"/{upper,work} "$root$path"
    mount -t overlay overlay -o "lowerdir=$lower,upperdir=$part/upper,workdir=$part/work" "$root$path"
  done

  # Nothing that the machine has added, enabled or mounted carries over.
  mount -t tmpfs -o mode=755 tmpfs "$root/usr/local"
  mkdir -p "$root"/usr/local/{bin,sbin,lib,libexec,share}
  rm -rf "$root"/etc/{systemd/system,rc?.d,logrotate.d}/* "$root/etc/resolv.conf"
  find "$root/etc/cloud/cloud.cfg.d" -mindepth 1 -not -name 05_logging.cfg -delete
  : >"$root/etc/fstab"
  : >"$root/etc/environment"
  systemd-id128 new >"$root/etc/machine-id"
  echo "127.0.0.1 localhost $name" >"$root/etc/hosts"
  cp "$folder/shared/certificate.pem" "$root/etc/ssl/certs/ca-certificates.crt"

  cp "$here/cloud.cfg" "$root/etc/cloud/cloud.cfg"
  mkdir -p "$root/var/lib/cloud/seed"
  cp -r "$folder/seeds/$name" "$root/var/lib/cloud/seed/nocloud"
  systemctl --quiet --root "$root" enable cloud-init-local cloud-init cloud-config cloud-final
  # These would act on the kernel or the clock, which are the machine's.
  systemctl --quiet --root "$root" mask systemd-{binfmt,modules-load,pstore,sysctl,timesyncd}.service

  install -m 755 "$here/stand-ins/dnf.sh" "$root/usr/bin/dnf"
  install -m 755 "$here/stand-ins/aws.py" "$root/usr/bin/aws"
}
[[ -d $disk ]] || make_disk

# With --keep-unit, nspawn takes over the cgroup that it finds itself in.
for cgroup; do
  mkdir -p "$cgroup"
  echo 0 >"$cgroup/cgroup.procs"
done

# The network is the lab's: loopback and nothing else.
exec systemd-nspawn --boot --quiet --register=no --keep-unit --console=read-only --settings=no \
  --resolv-conf=off --timezone=off --link-journal=no --machine "$name" --directory "$root" \
  --bind "$folder/shared:/lab" --bind-ro "$here/stand-ins:/stand-ins" -- --unit=multi-user.target
