id: chart-error
title: A Helm chart does not install
class: defect
about: >-
  The release fails for a reason that is neither a timeout, a dependency nor a fault of the cluster: the chart does not render,
  or the API server rejects what it renders.
for: [HelmRelease]
message: '^(Install|Upgrade)Failed: '
let:
  passing: >-
    "(?i)time(d )?out|deadline|context canceled|stalled resources|failed calling webhook|etcdserver|refused|reset by peer|no route|EOF|unreachable|unavailable|unable to handle|not ready|in progress|has been modified|being (terminated|deleted)|too many requests|rate limit|job .*failed|BackoffLimit|no matches for|could not find the requested|server APIs|exceeded quota|internal error"
  certain: >-
    "parse error|template: |executing .* at <|execution error at|error converting YAML|values don't meet|error validating|is invalid|unknown field|not declared in schema|immutable|force conflicts|invalid ownership"
when:
  - check: match.text.matches(certain) || !match.text.matches(passing)
    otherwise: The release timed out or met a fault of the cluster; that is no error in its chart.
  - check: size(blockers(self)) == 0
    otherwise: The release waits for something else that is broken.
summary: >-
  {{self}} cannot be installed: `{{match.text.split(" with chart ").size() > 1 ? match.text.substring(match.text.indexOf(": ", match.text.indexOf(" with chart ")) + 2) : match.text}}`.
key: '{{self.workload}}'
fallback: true
remedy: Fix the chart or its values. `helm template` with the release's values shows most such errors without a cluster.
