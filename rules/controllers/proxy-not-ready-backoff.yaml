id: proxy-not-ready-backoff
title: A controller backed off while a proxy came up
class: flake
about: >-
  A controller returns an error while a proxy Pod of the workload cluster is absent or not Ready. Exponential backoff spaces
  out its retries, so that work resumes minutes after the proxy is up.
for: [Pod]
state: any
let:
  retry: backoff(self)
  proxies: >-
    objects(workloadCluster(retry.object), "Pod").filter(p, p.name.matches("proxy|konnectivity|tunnel") &&
    (retry.text.contains(p.workload) || retry.text.contains(p.workload.replace("-", " ")) ||
    p.name.contains("konnectivity") && retry.text.matches("konnectivity|No agent available")))
  up: proxies.filter(p, ready(p) && condition(p, "Ready").time > retry.time - duration("30s"))
  since: condition(up[0], "Ready")
  victim: 'trouble(retry.object).found ? retry.object : owner(retry.object)'
when:
  - check: retry.found && retry.text.matches("(?i)proxy|konnectivity|tunnel|No agent available")
    says: The controller fails for want of the proxy, and waits ever longer
    quote: retry
    otherwise: No controller backs off over a proxy.
  - check: size(up) > 0
    says: The proxy becomes Ready
    quote: since
    otherwise: The proxy did not become Ready after the last error, so backoff is not what holds the work up.
  - check: retry.until - since.time >= duration("45s") && retry.until > start
    otherwise: The controller tried again soon after the proxy was Ready.
  - check: onlyWaits(victim)
    otherwise: Something below {{victim}} has failed for a reason of its own.
explains: waiting(self) + [victim]
lost:
  from: since.time
  to: retry.until
  what: The proxy is Ready, and the controller is still backing off
summary: >-
  {{self}} failed {{retry.count}} times while {{up[0]}} came up, and then {{retry.status == "resumed" ? "tried again only" : "had not tried again"}}
  {{retry.until - since.time}} after it was Ready.
key: '{{self.workload}}'
supersedes: [reconcile-backoff, serial-provisioning]
unlike: [stuck-controller]
remedy: >-
  Rerun. To fix it, have the controller return `RequeueAfter` and no error while the proxy is not Ready
  (canonical/cluster-api-k8s#146).
