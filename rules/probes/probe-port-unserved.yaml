id: probe-port-unserved
title: A container listens on another port than its probe asks at
class: defect
about: >-
  The probe is refused for as long as the container has run, and the log names only other ports. A slow start may open its metrics
  first, so the line must be of the health checks.
for: [Pod]
let:
  failing: probes(self).filter(p, p.status == "failing" && p.number > 0 && p.text.contains("refused") && p.count >= 5)
  listens: dying(self, r"(?i)\b(listen|serving|start\w* .*server).*(port |[ =\]\x22]:|0\.0\.0\.0:)(?P<port>\d{2,5})\b")
when:
  - check: size(failing) > 0 && listens.found && !dying(self, "\\b" + failing[0].groups.port + "\\b").found
    says: The probe asks at one port, and the container listens on another
    quote: '[failing[0], listens]'
  - check: size(blockers(self)) == 0 && size(loggedErrors(self)) == 0 && !lastWords(self).found
    otherwise: It has an error of its own, or waits for something else.
  - check: listens.text.matches("(?i)health|probe") || missing(self, "It may open the probe's port later.")
summary: The {{failing[0].reason.lowerAscii()}} probe of {{self}} asks at port {{failing[0].groups.port}}, but the container serves its health on {{listens.groups.port}}.
key: '{{self.workload}}'
fallback: true
remedy: Point the probe at the port that the container listens on.
