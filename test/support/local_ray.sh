#!/usr/bin/env bash
# local_ray.sh FOLDER COMMAND...: runs a command whose Ray cluster stays on loopback.
# Even with its statistics off, Ray asks the clouds' metadata servers where it runs, unless the home
# folder has a cluster's configuration.
set -euo pipefail
mkdir -p "$1"
echo 'provider: {type: local}' >"$1/ray_bootstrap_config.yaml"
HOME=$1 RAY_USAGE_STATS_ENABLED=0 RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER=0 exec "${@:2}"
