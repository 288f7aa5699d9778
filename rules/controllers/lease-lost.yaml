id: lease-lost
title: A controller keeps losing its lease
class: undetermined
about: >-
  One operator exits again and again because it cannot renew its lease, while others keep theirs. It may be short of CPU, or cut
  off from the API server.
for: [Pod]
let:
  words: dying(self, "leader election lost|[Ll]eaderelection lost|[Ff]ailed to renew lease|[Ss]topped leading")
when:
  - check: trouble(self).status == "failing" && trouble(self).reason == "Crashed" && words.found
    says: It exits over its lease
    quote: '[words, exit(self)]'
  - check: size(blockers(self)) == 0
summary: '{{self}} has restarted {{container(self).count}} times, last because it could not renew its leader lease.'
key: '{{self.workload}}'
unlike: [control-plane-stall, crash-at-start]
remedy: Check the Pod's CPU limit and its path to the API server, or lengthen its lease and renew deadline.
