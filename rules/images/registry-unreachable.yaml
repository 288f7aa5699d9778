id: registry-unreachable
title: The registry cannot be reached
class: infrastructure
about: >-
  The pull times out, breaks off or gets a server error. A wrong address looks the same, so the rule needs a registry that is well
  known, or that other Pods have pulled from.
for: [Pod]
message: >-
  [Ii]mage "(?P<image>[^"]+)".*(i/o timeout|handshake timeout|deadline exceeded|Client\.Timeout|connection reset|connection refused|network is unreachable|no route to host|EOF|stream error|50[0234] [A-Z]|no such host|server misbehaving|failure in name resolution)
let:
  host: registry(match.groups.image)
  proven: >-
    host.matches("(^|\\.)(docker\\.io|ghcr\\.io|quay\\.io|gcr\\.io|k8s\\.io|pkg\\.dev|ecr\\.aws|mcr\\.microsoft\\.com|registry\\.gitlab\\.com)$") ||
    recovered(self).found || pulls(self).exists(image, image.text.split("/")[0] == match.groups.image.split("/")[0])
when:
  - check: proven || !match.text.matches("no such host|server misbehaving|name resolution")
    otherwise: The registry's name does not resolve, and nothing shows that it ever did.
  - check: proven || missing(self, "No other Pod has pulled from that registry, so its address may simply be wrong.")
summary: >-
  {{self}} could not pull `{{match.groups.image}}`, because `{{host}}` did not answer properly{{recovered(self).found ? " until after the test had failed" : ""}}.
key: '{{host}}'
fallback: true
supersedes: [ready-too-late]
unlike: [image-missing, registry-host-unknown]
remedy: Rerun. If it recurs, check the runner's egress, or pull through a mirror.
