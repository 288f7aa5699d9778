id: stuck-controller
title: A controller is alive and reconciles nothing
class: flake
about: >-
  The process runs, renews its lease and answers webhooks, but its workers are blocked. Silence alone proves nothing, so
  the rule starts from an object that is owed work.
patterns:
  blocked: 'goroutine \d+ \[(sync\.Mutex\.Lock|sync\.RWMutex\.R?Lock|semacquire), \d+ minutes'
  busy: 'controller_runtime_active_workers\{controller="[a-z0-9-]+"\} [1-9]'
let:
  debt: owed(self)
  pod: controller(self)
  own: lastReconcile(self)
  any: lastWork(pod, self.kind)
  settled: debt.time + duration("30s")
  paused: >-
    field(self, "metadata.annotations.cluster.x-k8s.io/paused").found || field(self, "spec.suspend").text == "true" ||
    [self, owner(self)].exists(o, condition(o, "Paused").status == "True")
  signs: '[lease(pod), lastLine(pod)].filter(sign, sign.found && sign.time > debt.time)'
  metric: logged(run(self), busy)
when:
  - check: debt.found && debt.lasted >= duration("2m") && !paused
    says: '{{self}} is owed work, and {{debt}}'
    quote: debt
    otherwise: No object has been owed work for minutes.
  - check: '!own.found || own.time < settled && !own.text.matches("(?i)error|fail")'
    otherwise: The controller of {{self}} has been reconciling it.
  - check: '!any.found || any.time < settled'
    says: The last that its controller logged of any {{self.kind}}
    quote: any
    otherwise: The controller goes on reconciling other objects of the kind.
  - check: pod.gone || ready(pod)
    says: The controller's Pod is Ready
    otherwise: The controller's Pod is not Ready.
  - check: lastWork(pod, "").found || missing(self, "The controller's log shows no reconcile at all, so its silence proves little.")
  - check: size(signs) > 0 || missing(self, "Neither a lease nor a later log line shows that the controller was alive.")
    says: The controller's process is alive
    quote: signs
supports:
  - check: condition(owner(self), "InfrastructureReady").status == "False"
    says: Its owner waits for it
  - check: logged(pod, blocked).found || logged(run(self), blocked).found
    says: A goroutine has waited for a lock for minutes
  - check: metric.found && metric.text.contains(self.kind.lowerAscii())
    says: Its workers are taken
subject: pod
explains: '[self] + waiting(pod).filter(o, owed(o).found)'
lost:
  from: debt.time
  to: now
  what: The controller reconciles nothing
summary: '{{pod}} is alive, but has left {{self}} untouched for {{debt.lasted}} and reconciled no other {{self.kind}} since.'
key: '{{pod.workload}}'
unlike: [controller-restarted, reconcile-backoff]
remedy: >-
  Rerun. To find the lock, take a goroutine dump and the `controller_runtime_active_workers` metric before restarting the
  controller. For the vSphere provider, turn `--enable-keep-alive` off.
