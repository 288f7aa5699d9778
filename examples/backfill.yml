# Records past failures whose artifacts still exist, so that the first digest has a history.
# It comments on no pull request. If it stops at a rate limit, start it again: it resumes.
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
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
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
          shard: ${{ matrix.shard }}/4
          fail-on-error: true
