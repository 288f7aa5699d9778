id: controller-restarted
title: A controller died in the middle of the test
class: flake
about: >-
  A controller is OOM-killed or loses its lease, and its successor waits for the lease while objects wait for it. The Pod
  looks healthy afterwards; the reason is in `lastState` and the previous container's log.
for: [Pod]
state: any
patterns:
  deposed: 'leader election lost|[Ll]eaderelection lost|[Ff]ailed to renew lease'
  elected: '[Ss]uccessfully acquired lease'
let:
  charges: waiting(self)
  death: exit(self)
  back: after(logged(self, elected), death.time)
  working: lastWork(self, "")
  resumed: 'back.found ? back.time : working.found && working.time > death.time ? death.time : now'
when:
  - check: size(charges) > 0 && container(self).count > 0 && (death.reason == "OOMKilled" || logged(self, deposed).found)
    says: 'The controller {{death.reason == "OOMKilled" ? "is killed for memory" : "loses its lease and exits"}}'
    quote: 'death.reason == "OOMKilled" ? [death] : [logged(self, deposed), death]'
    otherwise: No controller that anything waits for was killed or lost its lease.
  - check: resumed > start
    otherwise: The restart of {{self}} was over before the test began.
  - check: ready(self) && container(self).count <= 3
    otherwise: The controller keeps dying, which is no passing restart.
  - check: death.reason != "OOMKilled" || container(self).count == 1 && resumed < now
    otherwise: Nothing shows that it got back to work, so the same work may kill it every time.
  - check: resumed - death.time >= duration("45s") || missing(self, "The controller was back at work within seconds, which may not have been what failed the test.")
supports:
  - check: back.found
    says: Its successor gets the lease
explains: charges
lost:
  from: death.time
  to: resumed
  what: No instance of the controller is at work
summary: >-
  {{self}} {{death.reason == "OOMKilled" ? "was OOM-killed" : "lost its lease"}} at {{death.time}}, and nothing was
  reconciled for {{resumed - death.time}}.
key: '{{self.workload}}'
supersedes: [stuck-controller, serial-provisioning, oom-killed, leader-restarted]
unlike: [stuck-controller, control-plane-stall]
remedy: >-
  Rerun. If it was killed for memory, raise the controller's limit; if it lost its lease, look at the API server's latency at
  that time, or lengthen the renew deadline.
