#!/usr/bin/env bash
# Builds a static archive for each platform, and checksums.txt.
# Usage, from the module's root: dist.sh VERSION FOLDER OS/ARCH...
set -euo pipefail

version=$1
mkdir -p "$2"
out=$(cd "$2" && pwd)
shift 2

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
rm -f "$out"/flaketriage_* "$out/checksums.txt"

# The licences of the linked modules ask to travel with the binary.
third_party_licenses() {
  go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/flaketriage | sort -u |
    while read -r module folder; do
      find "$folder" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'copying*' -o -iname 'notice*' \) | sort |
        while read -r file; do
          printf '\n==== %s: %s\n\n' "$module" "${file##*/}"
          cat "$file"
        done
    done
}

for platform in "$@"; do
  export CGO_ENABLED=0 GOOS=${platform%/*} GOARCH=${platform#*/}
  # No version in the name, so that releases/latest/download/NAME is a lasting address.
  name=flaketriage_${GOOS}_$GOARCH
  echo "$name" >&2
  go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$stage/$name/" ./cmd/flaketriage
  cp LICENSE "$stage/$name/"
  third_party_licenses >"$stage/$name/THIRD_PARTY_LICENSES"
  (
    cd "$stage/$name"
    if [[ $GOOS == windows ]]; then
      zip -q "$out/$name.zip" -- *
    else
      tar -czf "$out/$name.tar.gz" -- *
    fi
  )
done

cd "$out"
if command -v sha256sum >/dev/null; then
  sha256sum flaketriage_* >checksums.txt
else
  shasum -a 256 flaketriage_* >checksums.txt
fi
