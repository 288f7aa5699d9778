# Triages a job from inside it, from the files on its disk.
# A pull request from a fork has a read-only token, and gets the verdict in the step summary.
name: E2E

on:
  pull_request:
  push:
    branches: [main]

permissions: {}

jobs:
  e2e:
    runs-on: ubuntu-latest
    permissions:
      actions: read # this job's id and history
      contents: read
      issues: write # tracking issues
      pull-requests: write # the comment
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      - run: make e2e

      - uses: flaketriage/flaketriage@v1
        id: triage
        if: ${{ !cancelled() }} # green jobs too: they resolve the comment
        with:
          path: |
            _out/cozyreport*
            _out/*.xml

      - name: Use the verdict
        if: ${{ failure() && steps.triage.outputs.rule }}
        env:
          RULE: ${{ steps.triage.outputs.rule }}
          CLASS: ${{ steps.triage.outputs.class }}
        run: echo "Failed on $RULE ($CLASS)"
