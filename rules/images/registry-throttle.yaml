id: registry-throttle
title: The registry limits the rate of pulls
class: infrastructure
about: The Pod's state is the same as for a missing image; the event's text decides.
for: [Pod]
message: '[Ii]mage "(?P<image>[^"]+)".*(429 Too Many Requests|toomanyrequests|TOOMANYREQUESTS|too many requests|StatusCode: 429|pull QPS exceeded|pull rate limit)'
when:
  - check: '!said(self, ": not found|manifest unknown").found'
    otherwise: The registry also says that an image does not exist.
summary: '{{self}} cannot pull `{{match.groups.image}}`, because `{{registry(match.groups.image)}}` limits the rate of pulls.'
key: '{{stableImage(match.groups.image)}}'
unlike: [image-missing]
remedy: Rerun later. To fix it, pull through a mirror, or log in to the registry.
