# Records past failures whose artifacts still exist, so that the first digest has a history.
# It comments on no pull request, and leaves 300 of the token's 1,000 requests an hour to other workflows.
# If it warns that it stopped there, start it again an hour later: it resumes. More jobs would only share the same limit.
name: Flake backfill

on:
  workflow_dispatch:
    inputs:
      since:
        description: How far back to go, such as 30d
        default: 30d

permissions: {}

concurrency:
  group: flaketriage-backfill

jobs:
  backfill:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      actions: read # jobs, logs and artifacts
      checks: read # tell a timeout from a cancellation
      contents: read # the configuration, rules and commits
      issues: write # tracking issues
      pull-requests: read # which pull request a run tested
    steps:
      - uses: flaketriage/flaketriage@v1
        with:
          mode: backfill
          since: ${{ inputs.since }}
          fail-on-error: true
