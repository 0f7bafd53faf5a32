#!/bin/sh
# Stands in for terraform and tofu inside the sandbox, and runs them in a shadow of the folder (shadow.mjs).
# Usage: terraform-shim.sh NODE SANDBOX_FOLDER PROGRAM [ARGUMENT]...
set -eu
node=$1 sandbox=$2 program=$3
shift 3

folder=.
case ${1-} in -chdir=*)
  folder=${1#-chdir=}
  shift
  ;;
esac

case "${1-} ${2-}" in
# cdktf runs this after every init. It would ask the public registry, and init has locked the providers.
"providers lock") exit 0 ;;
# These use no state, and fmt is meant to change the real files.
"fmt "* | "version "* | -* | " ") ;;
*) folder=$("$node" "${0%/*}/shadow.mjs" "$sandbox" "$folder" "$@") ;;
esac

# The state goes with the sandbox, so no provider may reach a real service, such as a kubeconfig's cluster.
# The proxy is the emulator, which forwards nothing, and Go's programs don't use one for loopback.
case ${1-} in
init | get | providers) ;;
*) export HTTPS_PROXY="${HTTP_PROXY-}" ;;
esac

exec "$program" -chdir="$folder" "$@"
