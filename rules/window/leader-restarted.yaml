id: leader-restarted
title: A controller lost its lease and restarted during the test
class: infrastructure
about: >-
  A controller exits when the API server does not renew its lease in time. Its webhooks and its work stop until it is back.
for: [Pod]
patterns:
  deposed: leader election lost|[Ll]eaderelection lost|[Ff]ailed to renew lease
when:
  - check: recovered(self).found && trouble(self).reason == "Crashed" && logged(self, deposed).found
    says: It loses its lease and exits
    quote: logged(self, deposed)
  - check: self.gone || container(self).count <= 3
    otherwise: It keeps losing its lease, which is no passing stall.
  - check: size(blockers(self)) == 0 && !dying(self, "forbidden").found
    otherwise: Something else that is broken took its lease.
summary: '{{self}} lost its lease at {{logged(self, deposed).time}} and restarted, while the test needed it.'
key: '{{self.workload}}'
supersedes: [webhook-not-ready]
remedy: Rerun. If it recurs, look at the API server's latency at that time, or lengthen the renew deadline.
