id: volume-mount-failed
title: The Pod's volume cannot be mounted
class: undetermined
about: The kubelet or the CSI driver keeps failing to set a volume up.
for: [Pod]
message: 'MountVolume\.\w+ failed for volume .*(?P<why>hostPath type check failed|wrong fs type|bad superblock|not found in the list of registered CSI drivers|access denied by server|does not exist|mount failed)'
when:
  - check: size(blockers(self)) == 0 && match.count >= 3
    otherwise: The mount has failed only once or twice, or waits for something else.
  - check: '!match.groups.why.contains("CSI") || missing(self, "Nothing shows why the CSI driver is not registered on that node.")'
summary: '{{self}} cannot mount a volume: `{{match.groups.why}}`.'
key: '{{self.workload}} {{match.groups.why}}'
persisted:
  class: defect
remedy: Check the path or device on the Pod's node, and the log of the CSI driver's Pod there.
