id: volume-full
title: A container has no space left
class: undetermined
about: Its volume is too small, or its node's disk is full without the kubelet having noticed yet.
for: [Pod]
let:
  words: dying(self, "(?i)no space left on device|disk quota exceeded|is larger than the reported available storage")
when:
  - check: trouble(self).reason == "Crashed" && words.found && !words.text.matches("(?i)inotify|watch")
    says: It cannot write
    quote: words
  - check: size(blockers(self)) == 0
summary: '{{self}} exits because there is no space left where it writes.'
key: '{{self.workload}}'
unlike: [disk-full]
remedy: Enlarge the volume at that path, or free the node's disk if the path is on no volume.
