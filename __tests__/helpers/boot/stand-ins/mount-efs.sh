#!/bin/bash
# Stands in for mount.efs: SOURCE TARGET -o OPTIONS. An access point is a folder that all hosts share.
set -euo pipefail

options=,${*: -1},
[[ $options == *,tls,* && $options == *,iam,* && $options =~ ,accesspoint=([^,]+), ]] ||
  { echo "mount.efs: access denied without tls, iam and an access point" >&2 && exit 32; }
mode=rw
if [[ $options == *,ro,* ]]; then mode=ro; fi
mount --bind -o "$mode" "/lab/efs/${BASH_REMATCH[1]}" "$2"
