id: pod-displaced
title: A Pod was evicted or preempted during the test
class: undetermined
about: The Pod is gone, and only its events tell of it.
for: [Pod]
message: '^(?P<why>Preempted|Preempting|TaintManagerEviction|EvictedByVPA): '
summary: '{{self}} was removed during the test: `{{match}}`.'
key: '{{self.workload}} {{match.groups.why}}'
remedy: Find what took its place or tainted its node, and give the Pod a priority or a toleration that suits.
