id: aggregated-api-away
title: An aggregated API did not answer
class: undetermined
about: The Pods behind an APIService were down or starting.
error: the server is currently unable to handle the request|unable to retrieve the complete list of server APIs|Metrics API not available|metrics not available yet
key: '{{self.label}}'
passed:
  class: flake
  remedy: Rerun. To fix it, wait for the APIService to be `Available` before using it.
fallback: true
remedy: Find the APIService that is not `Available`, and look at its Pods.
