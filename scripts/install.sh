#!/usr/bin/env bash
# Finds, downloads or builds flaketriage for the action, and prints the binary's path.
# It writes only under RUNNER_TEMP, changes nothing for later steps, and sends no token.
#
#   ACTION_REPOSITORY, ACTION_REF   the two halves of the workflow's `uses:`
#   FLAKETRIAGE_BINARY              a binary that is already on the runner
#   FLAKETRIAGE_REPOSITORY_URL      the repository whose releases to use
#   GO_DOWNLOAD_BASE_URL            a mirror of Go's downloads, as for actions/setup-go
#
# Each way to get the binary may fail and give way to the next. Bash ignores `set -e` in
# such a chain, so every function checks its own steps.
set -uo pipefail

readonly upstream=flaketriage/flaketriage
readonly go_version=1.26.8 # downloaded only where the runner has no Go
readonly release_tag='v[0-9]+\.[0-9]+\.[0-9]+(-[0-9A-Za-z.-]+)?'

say() { echo "flaketriage: $*" >&2; }

download() {
  curl --fail --silent --show-error --location --retry 2 --connect-timeout 10 --max-time 300 --output "$2" "$1"
}

# verify FILE SHA256
verify() {
  local actual
  actual=$(sha256sum <"$1") || return
  [[ ${actual%% *} == "$2" ]] && return
  echo "::warning title=flaketriage::${1##*/} does not match its checksum and is not used." >&2
  return 1
}

repository_url() {
  if [[ -n ${FLAKETRIAGE_REPOSITORY_URL:-} ]]; then
    echo "${FLAKETRIAGE_REPOSITORY_URL%/}"
  elif [[ $ACTION_REPOSITORY == "$upstream" ]]; then
    echo "https://github.com/$upstream"
  else
    # A copy's name means something only on its own server: elsewhere anyone could own it.
    echo "$GITHUB_SERVER_URL/$ACTION_REPOSITORY"
  fi
}

# find_release URL prints the release tags that name the same commit as ACTION_REF, best first.
# It asks as git does, which needs no token and spends none of the API's rate limit.
find_release() {
  if [[ $ACTION_REF =~ ^$release_tag$ ]]; then
    echo "$ACTION_REF"
    return
  fi
  download "$1.git/info/refs?service=git-upload-pack" "$work/refs" || return
  # Each line is a length, a hash and a ref. An annotated tag's commit follows it, marked ^{}.
  tr '\0' ' ' <"$work/refs" | awk -v ref="$ACTION_REF" '
    sub(/^refs\/tags\//, "", $2) { sub(/\^[{][}]$/, "", $2); commit[$2] = substr($1, length($1) - 39) }
    END {
      wanted = (ref in commit) ? commit[ref] : tolower(ref)
      for (tag in commit) if (commit[tag] == wanted) print tag
    }' | grep -Ex "$release_tag" | sort
}

install_release() {
  [[ -n ${ACTION_REPOSITORY:-} && -n ${ACTION_REF:-} ]] || return
  local url tag archive=flaketriage_linux_$arch.tar.gz
  url=$(repository_url) || return
  for tag in $(find_release "$url"); do
    download "$url/releases/download/$tag/checksums.txt" "$work/checksums.txt" &&
      download "$url/releases/download/$tag/$archive" "$work/$archive" &&
      verify "$work/$archive" "$(awk -v name="$archive" '$2 == name { print $1 }' "$work/checksums.txt")" &&
      tar -xzf "$work/$archive" -C "$home" flaketriage &&
      say "using release $tag" &&
      return
  done
  say "no usable release for $ACTION_REF"
  return 1
}

# find_go prints a Go on the runner that is new enough for go.mod, or can fetch one that is.
find_go() {
  local go
  for go in "$(command -v go)" "${RUNNER_TOOL_CACHE:-/nonexistent}"/go/*/*/bin/go; do
    # A Go before 1.21 knows no GOTOOLCHAIN, and would try a module that it cannot build.
    if [[ -x $go && $("$go" env GOTOOLCHAIN 2>/dev/null) == auto ]] && "$go" list -m >/dev/null 2>&1; then
      echo "$go"
      return
    fi
  done
  return 1
}

download_go() {
  local archive=go$go_version.linux-$arch.tar.gz base=${GO_DOWNLOAD_BASE_URL:-https://dl.google.com/go}
  say "downloading Go $go_version"
  download "${base%/}/$archive.sha256" "$work/go.sha256" &&
    download "${base%/}/$archive" "$work/$archive" &&
    verify "$work/$archive" "$(awk '{ print $1 }' "$work/go.sha256")" &&
    tar -xzf "$work/$archive" -C "$work" &&
    echo "$work/go/bin/go"
}

# build runs in a subshell with caches of its own. Of the job's Go settings it keeps
# those that say how to reach modules, such as GOPROXY.
build() (
  say "building from source"
  cd "$(dirname "$0")/.." || return
  unset GOROOT GOEXPERIMENT GOAMD64 GOARM64 GOCACHEPROG GOFIPS140
  export GOPATH=$work/gopath GOMODCACHE=$work/modules GOCACHE=$work/cache GOTMPDIR=$work
  export GOOS=linux GOARCH=$arch CGO_ENABLED=0 GO111MODULE=on GOWORK=off GOTOOLCHAIN=auto
  export GOFLAGS='-mod=readonly -modcacherw -buildvcs=false -trimpath'
  go=$(find_go || download_go) || return
  "$go" build -ldflags "-X main.version=${ACTION_REF//[^0-9A-Za-z._\/-]/}" -o "$home/flaketriage" ./cmd/flaketriage >&2
)

if [[ -n ${FLAKETRIAGE_BINARY:-} ]]; then
  type -P "$FLAKETRIAGE_BINARY" && exit
  say "FLAKETRIAGE_BINARY is $FLAKETRIAGE_BINARY, which is not an executable file"
  exit 1
fi

case $(uname -sm) in
"Linux x86_64") arch=amd64 ;;
"Linux aarch64" | "Linux arm64") arch=arm64 ;;
*)
  say "the action runs on Linux x86-64 and Arm64, not on $(uname -sm); install the CLI and set FLAKETRIAGE_BINARY"
  exit 1
  ;;
esac

: "${ACTION_REF:=}"
home=$(mktemp -d "$RUNNER_TEMP/flaketriage.XXXXXX") || exit
work=$home/work
mkdir "$work" || exit
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT

install_release || build || exit
echo "$home/flaketriage"
