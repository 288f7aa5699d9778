# All of Cozystack's e2e lanes in one new workflow; the existing ones stay as they are.
# No write token reaches a job that runs a fork's code.
# cozystack-config.yaml goes with it.
# Cozystack's zizmor check wants actions pinned: put a release's commit in place of v1.
name: Flake triage

on:
  # Every conclusion counts: a soft red ends as success, and a timeout as cancelled.
  # Nothing of the triaged run is checked out or executed.
  workflow_run: # zizmor: ignore[dangerous-triggers]
    workflows:
      - Pull Request
      - E2E (fork)
      - Nightly
      - E2E Release Tag
      - Versioned Tag # calls E2E Release Tag for release candidates
    types: [completed]
  schedule:
    - cron: "17 6 * * *"

permissions: {}

jobs:
  triage:
    if: ${{ github.event_name == 'workflow_run' && github.event.workflow_run.conclusion != 'skipped' }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      actions: read # jobs, logs and artifacts
      checks: read # tell a timeout from a cancellation
      contents: read # the configuration, rules and commits
      issues: write # tracking issues
      pull-requests: write # the comment
      statuses: read # the fork lane's pull request, by its "E2E Tests" status
    steps:
      - uses: flaketriage/flaketriage@v1

  digest:
    if: ${{ github.event_name == 'schedule' }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      actions: read # count the week's runs
      checks: read # tell a timeout from a cancellation
      contents: read # the configuration
      issues: write # the digest and the tracking issues
      pull-requests: read # reactions to the comments
    steps:
      - uses: flaketriage/flaketriage@v1
