id: nodes-cordoned
title: The nodes that could take the Pod are cordoned
class: undetermined
about: Nodes were marked unschedulable, by a drain or by hand, and nothing else stands in the Pod's way.
for: [Pod]
message: '(?P<nodes>\d+) node\(s\) were unschedulable'
let:
  cordoned: wanted(self).map(node, field(node, "spec.unschedulable")).filter(flag, flag.text == "true")
when:
  - check: size(blockers(self)) == 0
    otherwise: The Pod waits for a node or a claim that is in trouble.
  - check: size(cordoned) > 0 || !match.text.split("preemption:")[0].matches("(?i)volume|Insufficient|didn.t")
    says: A node that it asks for is cordoned
    quote: cordoned
    otherwise: The nodes that are not cordoned refuse it for another reason.
summary: '{{self}} cannot be scheduled: {{match.groups.nodes}} nodes are cordoned.'
remedy: Find what drained the nodes, such as an earlier test or an upgrade, and have it run `kubectl uncordon` when it ends.
