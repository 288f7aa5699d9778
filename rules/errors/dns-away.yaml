id: dns-away
title: The cluster's DNS did not answer
class: undetermined
about: The resolver was down or cut off, which is not the same as a name that it does not know.
error: ':53: (.*i/o timeout|.*connection refused|server misbehaving)|Temporary failure in name resolution|no servers could be reached'
key: '{{self.label}}'
passed:
  class: infrastructure
  remedy: Rerun. If it recurs, read the DNS Pods' logs for that time.
fallback: true
supersedes: [connection-failed]
remedy: Look at the DNS Pods, and at any network policy that blocks port 53.
