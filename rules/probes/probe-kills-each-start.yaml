id: probe-kills-each-start
title: A probe kills the container before it has started up
class: defect
about: The container logs no error, and every start is killed before it answers.
for: [Pod]
let:
  failing: 'probes(self).filter(p, p.reason != "Readiness" && p.status == "failing" && p.text.matches("refused|statuscode: 503"))'
when:
  - check: '!self.gone && size(failing) > 0 && said(self, "failed (liveness|startup) probe").found'
    says: The probe fails, and the kubelet kills the container
    quote: '[failing[0], said(self, "failed (liveness|startup) probe")]'
  - check: exit(self).reason != "OOMKilled" && !lastWords(self).found && size(blockers(self)) == 0
    otherwise: It has an error of its own, or waits for something else.
  - check: dying(self, r'\S').found || missing(self, "The container's log does not show how far it got.")
    says: How far it got
  - check: '!dying(self, "(?i)listening|serving").found'
    otherwise: It had started up before it was killed.
  - check: container(self).count >= 2 || missing(self, "It has been killed only once, as a busy machine may cause too.")
summary: The {{failing[0].reason.lowerAscii()}} probe of {{self}} allows {{failing[0].lasted}}, and kills it each time before it has started up.
key: '{{self.workload}}'
fallback: true
unlike: [probe-too-strict]
remedy: >-
  Give the container a startup probe with a generous budget. Look for a change that makes it start more slowly.
