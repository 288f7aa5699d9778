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

# without_recorder prints a script that runs what `flaketriage record -- COMMAND` would have run.
without_recorder() {
  cat <<'SCRIPT'
#!/usr/bin/env bash
if [[ ${1:-} == record ]]; then
  while (($# > 0)) && [[ $1 != -- ]]; do shift; done
  (($# > 1)) && shift && exec "$@"
fi
echo "flaketriage is not installed; see the step that was to install it." >&2
exit 127
SCRIPT
}

# put_on_path BINARY. Given none, it still lets the job's tests run.
put_on_path() {
  local folder
  folder=$(mktemp -d "$RUNNER_TEMP/flaketriage-path.XXXXXX") || return
  echo "$folder" >>"$GITHUB_PATH" || return
  if [[ -z $1 ]]; then
    without_recorder >"$folder/flaketriage" && chmod +x "$folder/flaketriage"
    return 1
  fi
  # The variable spares a later use of the action its own download or build.
  ln -s "$(realpath "$1")" "$folder/flaketriage" && echo "FLAKETRIAGE_BINARY=$folder/flaketriage" >>"$GITHUB_ENV"
}

binary=$(env -u INPUT_GITHUB-TOKEN bash "$(dirname "$0")/install.sh") || binary=

if [[ ${INPUT_MODE:-} =~ ^[[:space:]]*[Ii][Nn][Ss][Tt][Aa][Ll][Ll][[:space:]]*$ ]]; then
  put_on_path "$binary" ||
    give_up "flaketriage could not be installed, so the tests will run unrecorded; this step's log says why."
  exit
fi

[[ -n $binary ]] ||
  give_up "flaketriage could not be installed, so nothing was triaged; this step's log says why."
"$binary" action ||
  give_up "flaketriage ended with status $?; this step's log says why."
