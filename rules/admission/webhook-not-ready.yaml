id: webhook-not-ready
title: A webhook was called before it was ready
class: flake
about: >-
  A request failed because the webhook's Service had no backend yet. It is a race only if the backing Pod is healthy and became Ready
  at about the time of the error. Under Cilium, a Service without a backend gives `operation not permitted`.
patterns:
  unanswered: >-
    failed calling webhook \\?"(?P<webhook>[^"\\]+).*(connection refused|operation not permitted|no endpoints available|no route to host|deadline exceeded|i/o timeout|EOF|connection reset|unknown authority)
  panicked: 'panic serving |Observed a panic|panic: runtime error'
for: [Test, HelmRelease, Kustomization, Package, ReplicaSet, StatefulSet, DaemonSet, Job, PersistentVolumeClaim, DataVolume, VirtualMachine, MachineSet, Cluster, Certificate]
let:
  call: said(self, unanswered)
  services: mentioned(call).filter(o, o.kind == "Service")
  pods: backends(services[0]).filter(pod, ready(pod))
  unrouted: call.text.matches("refused|not permitted|no endpoints|no route") && trouble(services[0]).reason in ["", "NoEndpoints"]
  fresh: >-
    pods.filter(pod, recovered(self).found || recovered(pod).found && recovered(pod).time > call.time ||
    condition(pod, "Ready").time > call.time - duration(!unrouted ? "0s" : self.kind == "Test" ? "3s" : "15s"))
  namesakes: >-
    !call.text.matches("connection refused|no endpoints available") ? [] : mentioned(call).filter(pod, pod.kind == "Pod" && !pod.gone && ready(pod) && container(pod).count < 3 &&
    (event(pod, "Readiness probe failed").found && event(pod, "Readiness probe failed").time >= call.time || condition(pod, "Ready").found && condition(pod, "Ready").time >= call.time))
when:
  - check: call.found
    says: The call to the webhook fails
  - check: 'size(services) > 0 && collected(services[0], "Pod") ? size(pods) > 0 : size(namesakes) > 0 || missing(self, "The webhook''s Service and Pods were not collected, so a race cannot be told from a broken webhook.")'
    otherwise: None of the webhook's Pods is Ready, so this is no race.
  - check: 'size(services) == 0 || size(pods) == 0 || size(fresh) > 0 && fresh.all(pod, container(pod).count < 3)'
    says: The webhook's Pod becomes Ready
    quote: 'size(services) == 0 || size(pods) == 0 ? [] : [condition(fresh[0], "Ready")]'
    otherwise: The calls still failed when the webhook's Pod was Ready, or it keeps restarting.
  - check: 'size(services) == 0 || !loggedByPods(services[0], panicked).exists(line, line.object in pods)'
    otherwise: The webhook panics, which a rerun does not mend.
supports:
  - check: size(namesakes) > 0
    says: The Pod of the Service's name is Ready only later
    quote: '[event(namesakes[0], "Readiness probe failed"), condition(namesakes[0], "Ready")]'
subject: 'size(services) > 0 ? services[0] : size(namesakes) > 0 ? namesakes[0] : self'
summary: '{{self}} called the webhook `{{call.groups.webhook}}` while {{size(services) > 0 ? services[0] : namesakes[0]}} was only just coming up.'
key: '{{size(services) > 0 ? services[0].workload : call.groups.webhook}}'
supersedes: [webhook-unreachable, helm-remediation-loop, ready-too-late]
unlike: [admission-denied, webhook-unreachable]
remedy: Rerun. To fix it, install the webhook first, and wait until a dry-run request through it succeeds.
