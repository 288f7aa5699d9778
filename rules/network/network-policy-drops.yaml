id: network-policy-drops
title: A network policy covers a Pod whose calls time out
class: defect
about: >-
  A policy drops packets in silence, so the caller times out while the Pod is Ready. The rule does not work out what the policy
  allows.
error: (?i)i/o timeout|(connection|download|operation) timed out|Client\.Timeout exceeded
let:
  pods: mentioned(match).filter(o, o.kind == "Service" && size(backends(o)) > 0).map(o, backends(o)[0]).filter(pod, ready(pod) && !trouble(pod).found)
  policies: neighbours(pods[0], "NetworkPolicy").filter(p, items(field(p, "spec.podSelector.matchLabels")).all(want, field(pods[0], "metadata.labels." + want.key).text == want.text))
when:
  - check: size(pods) > 0 && size(policies) > 0
    says: A policy covers the Pod that is called
    quote: '[field(policies[0], "metadata.name"), field(policies[0], "spec.podSelector")]'
subject: policies[0]
summary: Calls from {{self}} to {{pods[0]}} time out although it is Ready, and {{policies[0]}} covers it.
key: '{{policies[0].workload}}'
outcome: suspected
remedy: Check that the policy admits the caller, on that port.
