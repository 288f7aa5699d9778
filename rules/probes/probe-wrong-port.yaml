id: probe-wrong-port
title: A probe asks at a port on which nothing listens
class: defect
about: >-
  The failing probe's port is not one that the container declares, and either another probe passes on a declared port, or the log says
  that it listens on one.
for: [Pod]
let:
  failing: probes(self).filter(p, p.status == "failing" && p.number > 0 && p.text.matches("refused|failed to connect"))
  declared: items(field(container(self), "ports")).map(port, field(port, "containerPort"))
  stray: failing.filter(p, !declared.exists(port, port.number == p.number))
  passing: probes(self).filter(p, p.status == "passing" && declared.exists(port, port.number == p.number))
  other: failing.filter(p, declared.exists(port, port.number == p.number))
  listens: dying(self, "(?i)(listen|serv|start).*\\b(" + declared.map(port, port.text).join("|") + ")\\b")
when:
  - check: size(stray) > 0 && size(declared) > 0
    says: The probe fails at a port that the container does not declare
    quote: '[stray[0], declared[0]]'
    otherwise: No failing probe asks at a port that its container does not declare.
  - check: '!exit(self).found || exit(self).reason != "OOMKilled" && (said(self, "failed (liveness|startup) probe").found || stray[0].reason != "Readiness")'
    otherwise: The container exits by itself.
  - check: stray[0].count >= 3 && (size(passing) > 0 || size(other) > 0 && other[0].count < stray[0].count || listens.found && !dying(self, "\\b" + stray[0].groups.port + "\\b").found)
    says: The container answers at another
    quote: 'size(passing) > 0 ? [passing[0]] : size(other) > 0 ? [] : [listens]'
    otherwise: Nothing shows that the container listens elsewhere.
summary: The {{stray[0].reason.lowerAscii()}} probe of {{self}} asks at port {{stray[0].groups.port}}, but the container serves {{declared[0]}}.
key: '{{self.workload}}'
supersedes: [host-pod-datapath, probe-kills-slow-start]
unlike: [host-pod-datapath]
passed:
  class: defect
remedy: Point the probe at the port that the container listens on, by its name if it has one.
