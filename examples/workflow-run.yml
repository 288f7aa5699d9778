# Triages each finished run of the workflow named "E2E". This is the usual setup: it reads
# job logs, sees timeouts and lost runners, and can comment on pull requests from forks.
# It starts working once it is on the default branch.
name: Triage

on:
  # Green runs too: they resolve the comment. Nothing of the triaged run is checked out or executed.
  workflow_run: # zizmor: ignore[dangerous-triggers]
    workflows: [E2E]
    types: [completed]

permissions: {}

jobs:
  triage:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      actions: read # jobs, logs and artifacts
      checks: read # tell a timeout from a cancellation
      contents: read # the configuration, rules and commits
      issues: write # tracking issues
      pull-requests: write # the comment
    steps:
      - uses: flaketriage/flaketriage@v1
