id: probe-never-passes
title: A readiness command fails every time
class: defect
about: >-
  The container runs, and the probe's own command keeps saying no. A probe that cannot connect is left out, since a slow start
  looks the same.
for: [Pod]
let:
  failing: probes(self).filter(p, p.reason == "Readiness" && p.status == "failing" && p.groups.method == "exec")
when:
  - check: '!self.gone && !ready(self) && size(failing) > 0 && failing[0].count >= 5 && container(self).count == 0'
    says: The probe fails {{failing[0].count}} times
    quote: failing[0]
  - check: size(blockers(self)) == 0 && !failing[0].text.matches("(?i)refused|time(d )?out|deadline|starting|loading|connect|no response")
    otherwise: The probe is waiting for something to come up.
  - check: '!siblings(self).exists(pod, owner(pod) == owner(self) && ready(pod))'
    otherwise: Its twin passes the same probe.
summary: The readiness command of {{self}} has failed {{failing[0].count}} times, and its container has never restarted.
key: '{{self.workload}}'
fallback: true
remedy: Run the probe's command in the container, and mend the command or what it checks.
