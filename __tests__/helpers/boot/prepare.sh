#!/bin/bash
# prepare.sh LAYER PACKAGE...
# Installs Debian packages into LAYER, an overlay's upper half. The machine's own files are only read.
set -euo pipefail

# shellcheck source-path=SCRIPTDIR source=isolated.sh
source "${0%/*}/isolated.sh"

layer=$1
shift
work=$layer.work
root=$work/root
mkdir -p "$root"
mount --bind "$layer" "$root"
mkdir -p "$root"/{dev,home,opt,proc,root,run,srv,sys,tmp,var/{cache/apt/archives/partial,lib/apt/lists,log/apt,tmp}}
chmod 755 "$root"
chmod 1777 "$root"/{,var/}tmp
ln -s /run "$root/var/run"
ln -s /run/lock "$root/var/lock"
for link in /bin /sbin /lib /lib64; do
  if [[ -L $link ]]; then cp -P "$link" "$root"; fi
done
for folder in "${OVERLAID[@]}"; do
  mkdir -p "$layer$folder" "$work$folder"
  mount -t overlay overlay -o "lowerdir=$folder,upperdir=$layer$folder,workdir=$work$folder" "$root$folder"
done
mount -t proc proc "$root/proc"
for device in null zero random urandom; do
  touch "$root/dev/$device"
  mount --bind "/dev/$device" "$root/dev/$device"
done
mount --bind -o ro /var/lib/apt/lists "$root/var/lib/apt/lists"
if [[ -d /var/cache/debconf ]]; then cp -a /var/cache/debconf "$root/var/cache"; fi
printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d"
chmod 755 "$root/usr/sbin/policy-rc.d"

install=(install --yes --quiet --no-install-recommends -o Debug::NoLocking=true "$@")
apt-get "${install[@]}" --download-only -o Dir::Cache="$root/var/cache/apt"
# Packages' scripts run without a network.
DEBIAN_FRONTEND=noninteractive unshare --net chroot "$root" apt-get "${install[@]}" --no-download -o Dpkg::Use-Pty=false
rm -rf "$root/var/cache/apt"
