id: registry-host-unknown
title: The registry's name does not resolve
class: defect
about: The image names a host that DNS does not know, and that is no well-known registry.
for: [Pod]
message: '[Ii]mage "(?P<image>[^"]+)".*(no such host|server misbehaving|failure in name resolution)'
summary: '{{self}} pulls from `{{registry(match.groups.image)}}`, a name that does not resolve.'
when:
  - check: >-
      !registry(match.groups.image).matches("(^|\\.)(docker\\.io|ghcr\\.io|quay\\.io|gcr\\.io|k8s\\.io|pkg\\.dev|ecr\\.aws|mcr\\.microsoft\\.com|registry\\.gitlab\\.com)$") &&
      !neighbours(self, "Pod").exists(pod, !pod.gone && ready(pod) && registry(field(container(pod), "image").text) == registry(match.groups.image))
    otherwise: The registry is well known or in use, so it is DNS that fails.
key: '{{registry(match.groups.image)}}'
unlike: [registry-unreachable]
remedy: Correct the registry's host in the image reference, or make the name resolve on the nodes.
