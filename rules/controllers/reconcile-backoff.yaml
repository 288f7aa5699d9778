id: reconcile-backoff
title: A controller backed off long after its error had passed
class: flake
about: >-
  The shape of `proxy-not-ready-backoff` with any other error. It needs proof that the error has passed, since every lasting
  error is backed off from too: a later attempt that worked, or the object that the error names being ready.
for: [Pod]
state: any
let:
  retry: backoff(self)
  named: mentioned(retry).filter(o, o != retry.object && o != owner(retry.object))
  mended: >-
    named.map(o, o.kind == "Service" && size(backends(o)) > 0 ? backends(o)[0] : o).filter(o,
    condition(o, "Ready").status == "True" && condition(o, "Ready").time > retry.time - duration("30s"))
  victim: 'trouble(retry.object).found ? retry.object : owner(retry.object)'
when:
  - check: retry.found && retry.lasted >= duration("75s") && retry.until > start
    says: The controller fails, and waits ever longer
    quote: retry
    otherwise: No controller sat out a long backoff during the test.
  - check: retry.status == "resumed" || size(mended) > 0 && size(mended) == size(named)
    says: What the error names has become ready
    quote: mended.map(o, condition(o, "Ready"))
    otherwise: Nothing shows that the controller's error has passed.
  - check: onlyWaits(victim)
    otherwise: Something at or below {{victim}} has failed for a reason of its own.
explains: '[victim]'
lost:
  from: retry.time
  to: retry.until
  what: The controller is backing off
summary: '{{self}} failed {{retry.count}} times on {{retry.object}}, and then left it alone for {{retry.lasted}} although the error passed.'
key: '{{self.workload}} {{retry.object.kind}}'
supersedes: [serial-provisioning]
unlike: [stuck-controller]
remedy: >-
  Rerun. To fix it, have the controller watch what it waits for, or return `RequeueAfter` for a state that is expected to pass,
  or cap its rate limiter's delay.
