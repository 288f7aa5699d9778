# Tests on a kind cluster, with no collector of their own: the recorder gathers the evidence while they run.
# It works as it stands for a kubebuilder project, whose `make test-e2e` creates the cluster and deletes it.
#
# A pull request from a fork has a read-only token, and gets the verdict in the step summary. To comment on those too,
# upload flaketriage-recording.gz as an artifact in place of the last step, and add workflow-run.yml.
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
      actions: read # this job's id and history
      contents: read
      issues: write # tracking issues
      pull-requests: write # the comment
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false

      - uses: flaketriage/flaketriage@v1
        with:
          mode: install # puts flaketriage on PATH

      - run: flaketriage record -- make test-e2e
        timeout-minutes: 45 # below the job's limit, so that the next step still runs

      - uses: flaketriage/flaketriage@v1
        if: ${{ !cancelled() }} # green jobs too: they resolve the comment
        with:
          path: flaketriage-recording.gz
