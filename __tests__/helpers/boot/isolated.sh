# shellcheck shell=bash
# Sourced first by every script that mounts or boots anything.

# The scripts are entered through `unshare` or `nsenter`, where process 1 is one of them and never the machine's init.
if ! grep -qzE '/boot/(prepare|lab)\.sh$' /proc/1/cmdline; then
  echo "$0 runs only inside the boot test's namespaces." >&2
  exit 1
fi

# All that a host sees of the machine.
export OVERLAID=(/usr /etc /var/lib/dpkg)
