id: registry-port-wrong
title: The image names a port on which the registry does not listen
class: defect
about: The host refuses the pull, while other Pods have pulled from another port of the same host and none from this one.
for: [Pod]
message: '[Ii]mage "(?P<host>[^"/:]+):(?P<port>\d+)/.*connection refused'
let:
  images: pulls(self).filter(image, image.text.startsWith(match.groups.host + ":"))
when:
  - check: size(images) > 0 && !recovered(self).found && !images.exists(image, image.text.startsWith(match.groups.host + ":" + match.groups.port + "/"))
    says: Another port of the host serves images
    quote: images[0]
    otherwise: No Pod has pulled from another port of that host, or one has from this port.
summary: '{{self}} pulls from port {{match.groups.port}} of `{{match.groups.host}}`, which refuses it; other Pods pull from `{{images[0].text.split("/")[0]}}`.'
key: '{{match.groups.host}}'
supersedes: [registry-unreachable]
remedy: Correct the registry's port in the image reference.
