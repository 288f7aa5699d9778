id: status-write-lost
title: A status update was lost to an etcd timeout
class: infrastructure
about: >-
  A controller does its work, fails to write the result because etcd is slow, and on its next pass sees nothing to do. The object
  stays `Ready=Unknown` for good.
patterns:
  lost: 'etcdserver: (request timed out|leader changed)'
let:
  state: condition(self, "Ready")
  write: logged(self, lost)
when:
  - check: self.group.contains(".") && state.status == "Unknown" && now - state.time >= duration("3m")
    says: It has been neither ready nor failed for {{now - state.time}}
    quote: state
  - check: write.found && write.time >= state.time
    says: Its controller's write timed out
    quote: write
    otherwise: No write of its status is seen to have timed out.
  - check: size(blockers(self)) == 0
lost:
  from: write.time
  to: now
  what: The status is not written again
summary: '{{self}} is stuck at `Ready=Unknown`, because etcd timed out as its status was written and its controller did not try again.'
key: '{{self.kind}}'
supersedes: [helm-remediation-loop]
unlike: [control-plane-stall]
remedy: Rerun. To fix it, have the controller write its status on every pass, and take fsync load off the disk that holds etcd.
