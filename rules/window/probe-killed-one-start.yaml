id: probe-killed-one-start
title: A probe killed a slow start, and the next start was in time
class: flake
about: The same container came up within the same budget, so it was the machine that was slow.
for: [Pod]
let:
  budgets: probes(self).filter(p, p.reason != "Readiness" && p.status == "failing")
when:
  - check: recovered(self).found && !self.gone && trouble(self).reason == "Crashed" && size(budgets) > 0 && exit(self).number in [0, 137, 143]
    says: The probe fails, and the container is stopped
    quote: '[budgets[0], exit(self)]'
  - check: container(self).count <= 2 && size(blockers(self)) == 0
    otherwise: It keeps being killed, or waited for something else.
  - check: '!budgets[0].text.matches("statuscode: 4|malformed HTTP|HTTPS|executable file|command not found")'
    otherwise: The server was up, and the probe asks for the wrong thing.
  - check: >-
      budgets[0].reason == "Startup" || now - recovered(self).time > budgets[0].lasted + duration("5s") && budgets[0].time < recovered(self).time + duration("2s") ||
      probes(self).exists(p, p.reason == "Readiness" && p.groups.method == budgets[0].groups.method && p.groups.port == budgets[0].groups.port && (p.groups.path == budgets[0].groups.path || budgets[0].text.contains("refused"))) ||
      missing(self, "The new container is not yet older than the probe allows, and may be killed in its turn.")
  - check: exit(self).lasted <= budgets[0].lasted + duration("45s") || missing(self, "It had long been running, and what made it stop answering may do so again.")
summary: The {{budgets[0].reason.lowerAscii()}} probe of {{self}} killed it {{exit(self).lasted}} after it started, and it was ready at {{recovered(self).time}}.
key: '{{self.workload}}'
supersedes: [host-pod-datapath]
remedy: Rerun. To fix it, give the container a startup probe with a generous budget.
