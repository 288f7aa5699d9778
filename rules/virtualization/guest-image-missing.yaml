id: guest-image-missing
title: The guest's kubelet or installer image does not exist
class: defect
about: The machine asks for a system image, most often a kubelet of some version, that the registry does not have.
for: [Machine]
log: '(failed to pull|error pulling) image \\?"(?P<image>[^"\\]+).*(: not found|manifest unknown)'
when:
  - check: '!field(self, "status.nodeRef").found'
summary: '{{self}} needs `{{match.groups.image}}`, which the registry does not have.'
key: '{{stableImage(match.groups.image)}}'
supersedes: [guest-image-pull]
remedy: Use a version for which the image is published, or add it to the mirror.
