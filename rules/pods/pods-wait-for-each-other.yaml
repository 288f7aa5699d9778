id: pods-wait-for-each-other
title: Pods wait for each other to start
class: defect
about: Each holds back its start until the other's Service answers, so neither ever does.
for: [Pod]
let:
  peers: victims(self).filter(o, o.kind == "Pod" && o.workload != self.workload && self in victims(o) && field(o, "status.phase").text == "Pending")
when:
  - check: field(self, "status.phase").text == "Pending" && field(container(self), "name").found && trouble(self).status == "waiting" && size(peers) > 0
    says: It has not started
    quote: trouble(self)
    otherwise: What it waits for does not wait for it.
supports:
  - check: lastWords(self).found
    says: What it waits for
  - check: lastWords(peers[0]).found
    says: What the other waits for
explains: '[self] + peers'
summary: '{{self}} waits for {{peers[0]}} to answer, which waits for it in turn.'
key: '{{self.workload < peers[0].workload ? self.workload : peers[0].workload}}'
supersedes: [connection-failed, error-persists]
remedy: Take one of the waits out of the ring.
