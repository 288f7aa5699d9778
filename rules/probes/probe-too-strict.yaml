id: probe-too-strict
title: A liveness probe leaves the container no time to start
class: defect
about: With no startup probe, the liveness probe gives up within seconds, so the container is killed at almost every start.
for: [Pod]
let:
  liveness: probes(self).filter(p, p.reason == "Liveness" && p.status == "failing")
when:
  - check: size(liveness) > 0 && liveness[0].lasted <= duration("10s") && !probes(self).exists(p, p.reason == "Startup")
    says: The probe fails, and allows {{liveness[0].lasted}} in all
    quote: '[liveness[0], field(liveness[0], "failureThreshold")]'
    otherwise: No liveness probe gives up within seconds.
  - check: container(self).count >= 2 && exit(self).reason != "OOMKilled" && said(self, "failed liveness probe").found
    says: The kubelet kills the container
summary: The liveness probe of {{self}} gives up {{liveness[0].lasted}} after each start, before the container is up.
key: '{{self.workload}}'
fallback: true
supersedes: [host-pod-datapath, probe-kills-slow-start, probe-kills-each-start]
remedy: Add a startup probe, or raise `initialDelaySeconds` and `failureThreshold`.
