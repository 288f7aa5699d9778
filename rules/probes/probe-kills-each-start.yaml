id: probe-kills-each-start
title: A probe kills the container before it has started up
class: undetermined
about: >-
  The container logs no error, and is killed each time before it answers. A busy machine does that now and then, and a change
  that slows the start does it every time.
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
summary: The {{failing[0].reason.lowerAscii()}} probe of {{self}} allows {{failing[0].lasted}}, and kills it each time before it has started up.
key: '{{self.workload}}'
passed:
  class: flake
  remedy: Rerun. To fix it, give the container a startup probe with a generous budget.
fallback: true
unlike: [probe-too-strict]
remedy: >-
  Give the container a startup probe with a generous budget. If the change makes it start more slowly, a rerun will not help.
