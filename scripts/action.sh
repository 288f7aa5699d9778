#!/usr/bin/env bash
# The action's only step. The binary turns its own errors into warnings; this does the same
# for what it cannot catch: a failed install, a crash, the kernel's OOM killer.
set -uo pipefail

give_up() {
  if [[ ${FAIL_ON_ERROR:-} =~ ^[[:space:]]*([Tt][Rr][Uu][Ee]|[Yy][Ee][Ss]|[Oo][Nn]|1)[[:space:]]*$ ]]; then
    echo "::error title=flaketriage::$1"
    exit 1
  fi
  echo "::warning title=flaketriage::$1 This does not fail the job."
  exit 0
}

binary=$(env -u INPUT_GITHUB-TOKEN bash "$(dirname "$0")/install.sh") ||
  give_up "flaketriage could not be installed, so nothing was triaged; this step's log says why."
"$binary" action ||
  give_up "flaketriage ended with status $?; this step's log says why."
