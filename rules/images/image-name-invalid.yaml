id: image-name-invalid
title: The image's name is not valid
class: defect
about: The reference cannot be parsed, often because a template left the tag empty, or the registry rejects it as malformed.
for: [Pod]
message: '[Ii]mage(?: tag| name)? "(?P<image>[^"]*)".*(invalid reference format|must be lowercase|invalid checksum digest|short name mode is enforcing|did not resolve to an alias|400 Bad Request)'
summary: '{{self}} asks for `{{match.groups.image}}`, which is no valid image reference.'
key: '{{self.workload}}'
remedy: Give the image in full, with its registry, and look for a template value that came out empty.
