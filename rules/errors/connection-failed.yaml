id: connection-failed
title: A connection was refused or broke
class: undetermined
about: A server that is starting and an address that is wrong fail in the same words. Only what happened next tells them apart.
error: '(?i)connection (refused|reset by peer|timed out)|ECONN(REFUSED|RESET)|no healthy upstream|upstream connect error|no route to host|i/o timeout|no endpoints available|Failed to connect to|Empty reply from server|": EOF|lost connection to pod|unable to upgrade connection'
when:
  - check: '!match.text.matches("^(Unhealthy|Failed(CreatePodSandBox)?): |:10250/.*(EOF|reset)") && !recovered(self).found'
    otherwise: It is the kubelet's own probe or pull, or the Pod has recovered.
key: '{{self.label}}'
passed:
  class: flake
  remedy: Rerun. To fix it, retry the call until the server answers.
persisted:
  class: defect
  outcome: suspected
fallback: true
remedy: Check that something listens at that address, and that no policy or wrong port stands in the way.
