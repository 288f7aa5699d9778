# A kind cluster with no collector of its own: kubectl's dump is the evidence.
# Add workflow-run.yml beside it, which reads the artifact and the job's log and writes the comment.
# This job then needs no write permission.
name: E2E

on:
  pull_request:
  push:
    branches: [main]

permissions: {}

jobs:
  e2e:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      - uses: helm/kind-action@ef37e7f390d99f746eb8b610417061a60e82a6cc # v1.14.0

      - run: make e2e
        timeout-minutes: 45 # below the job's limit, so that the dump is still taken

      - name: Dump the cluster
        if: ${{ failure() }}
        run: |
          kubectl cluster-info dump --all-namespaces --output-directory dump
          # The dump leaves these out. Add your custom resources, but never Secrets.
          kubectl get statefulsets,jobs,endpointslices,persistentvolumeclaims --all-namespaces --output yaml >dump/more.yaml

      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        if: ${{ failure() }}
        with:
          name: e2e-dump-${{ github.run_attempt }}
          path: dump
