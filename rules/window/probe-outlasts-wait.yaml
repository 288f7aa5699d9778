id: probe-outlasts-wait
title: A probe begins only after the test's wait has ended
class: defect
about: The Pod cannot be Ready in time, however fast it starts.
for: [Pod]
let:
  delays: probes(self).filter(p, p.reason != "Liveness").map(p, field(p, "initialDelaySeconds")).filter(d, d.number > 0 && duration(d.text + "s") >= complaint(self).lasted)
when:
  - check: '!self.gone && trouble(self).status != "failing" && complaint(self).lasted > duration("0s") && size(delays) > 0'
    says: The probe waits longer than the test does
    quote: delays
summary: The probe of {{self}} begins after {{delays[0]}} seconds, and the test waits only {{complaint(self).lasted}}.
key: '{{self.workload}}'
passed:
  class: defect
remedy: Lower `initialDelaySeconds`, or wait longer.
