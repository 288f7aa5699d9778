id: image-missing
title: The image does not exist
class: defect
about: The registry answers, and has no such tag or digest. The Pod's state is the same as under a rate limit; the event's text decides.
for: [Pod]
message: '[Ii]mage "(?P<image>[^"]+)".*(: not found|manifest unknown|MANIFEST_UNKNOWN|NAME_UNKNOWN|404 Not Found|no match for platform|no matching manifest|no image found in (image index|manifest list)|name unknown|repository name not known|StatusCode: 404|ErrImageNeverPull|pull policy of Never)'
summary: >-
  {{self}} needs `{{match.groups.image}}`, which {{match.text.contains("Never") ? "is not on its node, and may not be pulled" :
  match.text.matches("no match for platform|no matching manifest|no image found in") ? "the registry does not have for the node's platform" : "the registry does not have"}}.
key: '{{stableImage(match.groups.image)}}'
unlike: [registry-throttle]
remedy: Correct the tag or digest, or make sure that the build pushes or loads the image before the test runs.
