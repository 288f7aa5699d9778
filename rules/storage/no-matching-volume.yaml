id: no-matching-volume
title: No PersistentVolume fits the claim
class: defect
about: >-
  Nothing provisions for the claim, and every existing volume is taken, too small, or differs in access mode, class or labels.
for: [PersistentVolumeClaim]
message: 'no persistent volumes available for this claim|volume "[^"]+" already bound to a different claim|^VolumeMismatch: '
let:
  volumes: objects(self, "PersistentVolume")
supports:
  - check: size(volumes) > 0
    says: A volume that there is
    quote: '[field(volumes[0], "status.phase"), field(volumes[0], "spec.capacity.storage")]'
summary: '{{self}} stays Pending: nothing provisions for it, and none of the {{size(volumes)}} volumes fits.'
key: '{{self.workload}}'
remedy: Compare the claim's size, access modes, selector and class with the volume's, or give the claim a class that provisions.
