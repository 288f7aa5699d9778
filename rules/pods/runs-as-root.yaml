id: runs-as-root
title: The image runs as root where that is forbidden
class: defect
about: The Pod sets `runAsNonRoot`, and its image has no numeric user other than root.
for: [Pod]
message: 'container has runAsNonRoot and image (will run as root|has non-numeric user|has an invalid user id)|runAsUser breaks non-root policy'
summary: '{{self}} sets `runAsNonRoot`, and its image does not run as a numeric user other than root.'
key: '{{self.workload}}'
remedy: Set `runAsUser`, or give the image a numeric `USER`.
