#!/bin/bash
# lab.sh LAYER FOLDER
# Process 1 of the namespaces that all hosts share. It ends when its standard input closes, even if the test was
# killed, and the kernel then ends every process and drops every mount.
set -euo pipefail

# shellcheck source-path=SCRIPTDIR source=isolated.sh
source "${0%/*}/isolated.sh"

layer=$1 folder=$2

if [[ $(ip -oneline link show up) ]]; then
  echo "The network namespace is not a new one." >&2
  exit 1
fi
ip link set lo up

# From here on, a stray path cannot write to the machine's root file system.
mount --bind "$folder" "$folder"
mount -o remount,bind,ro /
mount -t tmpfs tmpfs /run
for path in "${OVERLAID[@]}"; do
  mkdir -p "/run/machine$path"
  mount --bind -o ro "$path" "/run/machine$path"
done
ln -s "$layer" /run/layer
# For systemd-nspawn and the servers below.
mount -t overlay overlay -o "ro,lowerdir=/run/layer/usr:/run/machine/usr" /usr

cd "$folder"
# An access point makes every client its own user. An ACL comes close: that user may write where root has written.
chown 2000:2000 shared/efs/*
setfacl --modify default:user:2000:rwx shared/efs/fsap-tools

openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=localhost \
  -addext subjectAltName=DNS:localhost,IP:127.0.0.1 -keyout key.pem -out shared/certificate.pem 2>/dev/null
redis-server --bind 127.0.0.1 --port 0 --tls-port 6379 --tls-auth-clients no --save '' \
  --tls-cert-file shared/certificate.pem --tls-key-file key.pem --unixsocket /run/redis.sock >redis.log &
rsync --daemon --no-detach --address 127.0.0.1 --config rsyncd.conf --log-file rsyncd.log </dev/null &
(cd releases && exec openssl s_server -quiet -WWW -accept 127.0.0.1:443 -cert ../shared/certificate.pem -key ../key.pem) &

for port in 6379 873 443; do
  timeout 60 bash -c "until [[ \$(ss -Hltn sport = $port) ]]; do sleep 0.1; done"
done
echo ready
read -r || true
