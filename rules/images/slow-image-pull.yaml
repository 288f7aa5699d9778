id: slow-image-pull
title: An image pull has not ended
class: infrastructure
about: >-
  A `Pulling` event has no `Pulled` after it. The Pod has no warning and an empty log. When it is the CNI's Pod, every Node stays
  NotReady.
for: [Pod]
let:
  pull: pulling(self)
when:
  - check: pull.found && pull.lasted >= duration("90s")
    says: The pull begins, and does not end
    quote: pull
    otherwise: No image pull has been under way for long.
  - check: '!self.gone && onlyWaits(self) && size(blockers(self)) == 0 || self.gone'
supports:
  - check: condition(self, "Initialized").status == "False"
    says: The Pod has not got past its first containers
lost:
  from: pull.first
  to: now
  what: The image is being pulled
summary: '{{self}} has been pulling `{{stableImage(pull.text)}}` for {{pull.lasted}}.'
key: '{{stableImage(pull.text)}}'
unlike: [image-missing, registry-throttle]
remedy: Rerun. To fix it, pull through a mirror near the runners or load the image beforehand, or allow more time.
