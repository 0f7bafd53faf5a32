#!/bin/bash
# Stands in for amazon-cloudwatch-agent-ctl. It only checks that its configuration is there and is JSON.
set -euo pipefail

[[ $* =~ -c\ file:([^ ]+) ]]
python3 -m json.tool "${BASH_REMATCH[1]}" >/dev/null
