id: webhook-unreachable
title: A webhook does not answer although its Pod is Ready
class: undetermined
about: The API server cannot reach the webhook or does not trust it, and no start-up race explains that.
error: 'failed calling webhook \\?"(?P<webhook>[^"\\]+)'
patterns:
  panicked: 'panic serving |Observed a panic|panic: runtime error'
let:
  services: mentioned(match).filter(o, o.kind == "Service")
  panics: loggedByPods(services[0], panicked).filter(line, line.object in backends(services[0]))
when:
  - check: size(services) > 0 && backends(services[0]).exists(pod, ready(pod))
    says: The webhook's Pod is Ready
    otherwise: The webhook has no ready Pod.
supports:
  - check: size(panics) > 0
    says: The webhook panics
    quote: panics
subject: services[0]
summary: The API server cannot call the webhook `{{match.groups.webhook}}` for {{self}}, although {{services[0]}} has a ready Pod.
key: '{{services[0].workload}}'
persisted:
  class: defect
outcome: suspected
unlike: [webhook-not-ready]
remedy: Check the Service's target port, the webhook's `caBundle` and `timeoutSeconds`, and any network policy between the API server and the Pod.
