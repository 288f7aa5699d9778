# Save as .github/flaketriage.yaml, to go with cozystack.yml.

# The "Stale issues" workflow already ages every issue, and knows which labels exempt one.
lifecycle:
  enabled: false

# To link a cause to the issue that a person has already written about it:
# known-issues:
#   - rule: disk-import-stalled
#     issue: 1234
