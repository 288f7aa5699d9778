name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+", "v[0-9]+.[0-9]+.[0-9]+-*"]

permissions: {}

concurrency:
  group: release-${{ github.ref }}

jobs:
  archives:
    name: Publish the archives
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: write # create the release
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: actions/setup-go@b7ad1dad31e06c5925ef5d2fc7ad053ef454303e # v7.0.0
        with:
          go-version: "1.26"
          check-latest: true
          cache: false
      - run: make test
      - run: make dist VERSION="$GITHUB_REF_NAME"
      - name: Create the release
        env:
          GH_TOKEN: ${{ github.token }}
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes --prerelease="$PRERELEASE"

  image:
    name: Publish the image
    needs: archives
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      packages: write # push the image
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - name: Build and push
        env:
          TOKEN: ${{ github.token }}
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}
          tags=(--tag "$image:$GITHUB_REF_NAME")
          [[ $GITHUB_REF_NAME == *-* ]] || tags+=(--tag "$image:latest")
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          docker buildx create --use
          docker buildx build --push --platform linux/amd64,linux/arm64 --build-arg VERSION="$GITHUB_REF_NAME" "${tags[@]}" .

  major-tag:
    name: Move the major tag
    needs: archives
    if: ${{ !contains(github.ref_name, '-') }}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      contents: write # move the tag that `uses: …@v1` follows
    steps:
      - name: Point it at this release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          tag=tags/${GITHUB_REF_NAME%%.*}
          gh api --silent --method PATCH "repos/$GITHUB_REPOSITORY/git/refs/$tag" -f sha="$GITHUB_SHA" -F force=true ||
            gh api --silent "repos/$GITHUB_REPOSITORY/git/refs" -f ref="refs/$tag" -f sha="$GITHUB_SHA"
