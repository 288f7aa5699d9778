# Ages the tracking issues daily, and keeps one digest issue for the last full week.
name: Flake digest

on:
  schedule:
    - cron: "17 6 * * *"
  workflow_dispatch:

permissions: {}

concurrency:
  group: flaketriage-digest

jobs:
  digest:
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
        with:
          mode: digest
