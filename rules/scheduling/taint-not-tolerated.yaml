id: taint-not-tolerated
title: The nodes have a taint that the Pod does not tolerate
class: defect
about: Someone tainted the nodes. The taints of control planes, and those that a starting or failing node gets, do not count.
for: [Pod]
message: 'node\(s\) had (untolerated )?taint'
let:
  routine: '"node-role\\.kubernetes\\.io/|node\\.kubernetes\\.io/|not-ready|uninitialized|CriticalAddonsOnly"'
  named: match.text.split("taint {").filter(part, part.matches("^[^{}]*}") && !part.split("}")[0].matches(routine)).map(part, part.split(":")[0])
  keys: objects(self, "Node").map(node, items(field(node, "spec.taints")).map(t, field(t, "key")).filter(key, !key.text.matches(routine))).filter(found, size(found) > 0)
when:
  - check: 'match.text.contains("taint {") ? size(named) > 0 : size(keys) > 0'
    says: A node's taint
    quote: 'size(keys) > 0 ? keys[0] : []'
    otherwise: The taints are only those of control planes, or of nodes that are starting or failing.
  - check: size(blockers(self)) == 0
summary: '{{self}} cannot be scheduled: it does not tolerate the taint `{{size(named) > 0 ? named[0] : keys[0][0].text}}`.'
key: '{{size(named) > 0 ? named[0] : keys[0][0].text}}'
supersedes: [nodes-cordoned]
remedy: Add the toleration to the Pod, or take the taint off the nodes.
