id: image-pull-denied
title: The registry refuses the pull
class: defect
about: The image is private and the Pod has no working pull secret, or the repository does not exist, which registries answer alike.
for: [Pod]
message: '[Ii]mage "(?P<image>[^"]+)".*(401 Unauthorized|403 Forbidden|pull access denied|no basic auth credentials|authentication required|access to the resource is denied|invalid username/password|: unauthorized: |: denied: |StatusCode: 40[13])'
let:
  secret: said(self, "Unable to retrieve some image pull secrets")
when:
  - check: '!match.text.matches("(?i)toomanyrequests|too many requests|rate limit")'
supports:
  - check: secret.found
    says: Its pull secret does not exist
summary: '{{self}} is not allowed to pull `{{match.groups.image}}`.'
key: '{{stableImage(match.groups.image)}}'
unlike: [registry-throttle, image-missing]
remedy: Check the repository's name, then make the image public or give the Pod an `imagePullSecrets` entry that can read it.
