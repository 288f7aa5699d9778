id: volume-attached-elsewhere
title: The Pod's volume is still attached to another node
class: undetermined
about: A ReadWriteOnce volume follows a Pod to another node only after the old attachment is gone. Two live Pods never share it.
for: [Pod]
message: 'Multi-Attach error for volume|Waiting for detach for volume|failed to set source device readwrite'
summary: '{{self}} waits for a volume that another node still has.'
key: '{{self.workload}}'
remedy: Use the `Recreate` strategy or a ReadWriteMany volume. If the old Pod is gone, look at its VolumeAttachment.
