id: serves-on-loopback
title: A Service's Pod listens only on loopback
class: defect
about: The Pod is Ready, since no probe asks at that port, and every call through its Service is refused.
error: (?i)connection refused
let:
  services: mentioned(match).filter(o, o.kind == "Service" && backends(o).exists(pod, ready(pod)))
  pod: backends(services[0]).filter(pod, ready(pod))[0]
  ports: 'items(field(services[0], "spec.ports")).map(p, field(p, "targetPort").found ? field(p, "targetPort").text : field(p, "port").text)'
  listens: dying(pod, r'(?i)(listen|serving|running on|bound).*(127\.0\.0\.1|localhost|\[::1\])\W+(port\W+)?(' + ports.join("|") + r')\b')
when:
  - check: size(services) > 0 && !pod.gone && lastLine(pod).found && listens.found
    says: The Pod listens on loopback
    quote: listens
subject: pod
summary: '{{pod}} listens only on loopback, so calls through {{services[0]}} are refused.'
key: '{{pod.workload}}'
supersedes: [webhook-unreachable, webhook-not-ready]
remedy: Bind the server to `0.0.0.0` or `::`.
