id: image-name-invalid
title: The image's name is not valid
class: defect
about: The reference cannot be parsed, often because a template left the tag empty, or the registry rejects it as malformed.
for: [Pod]
message: '[Ii]mage(?: tag| name)? "(?P<image>[^"]*)".*(invalid reference format|must be lowercase|invalid checksum digest|400 Bad Request)'
summary: '{{self}} asks for `{{match.groups.image}}`, which is no valid image reference.'
key: '{{self.workload}}'
remedy: Correct the image reference, and look for a template value that came out empty.
