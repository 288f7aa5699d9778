id: storage-limit-evicted
title: A Pod is evicted for passing its own storage limit
class: defect
about: The Pod wrote more than its `ephemeral-storage` limit or an `emptyDir`'s `sizeLimit`. The node's disk is not at fault.
for: [Pod]
message: 'ephemeral local storage usage exceeds|Usage of EmptyDir volume .* exceeds the limit|exceeded its local ephemeral storage limit'
summary: '{{self}} was evicted for writing more than its own limit allows.'
key: '{{self.workload}}'
unlike: [disk-full]
remedy: Raise the limit, or have the Pod write less or to a volume.
