id: runtime-away
title: A node's container runtime was away for a moment
class: infrastructure
about: The containers run on while the runtime restarts, and only calls such as `kubectl exec` fail.
for: [Test]
error: '(containerd|crio)\.sock: connect: (no such file or directory|connection refused)'
when:
  - check: 'match.text.contains("rpc error") && size(objects(self, "Node")) > 0 ? objects(self, "Node").all(node, ready(node)) : missing(self, "Nothing shows that the runtime came back.")'
    otherwise: A node is not Ready.
remedy: Rerun. If it recurs, read the runtime's journal on that node.
