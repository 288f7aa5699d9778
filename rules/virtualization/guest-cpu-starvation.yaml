id: guest-cpu-starvation
title: The guest is starved of CPU as it boots
class: infrastructure
about: >-
  A nested VM looks Running, but its kernel stalls in early boot, and no Node registers. It follows the runner's host: AMD hosts
  without `vgif` almost always do it. The stall's text speaks of OOM, though nothing ran out of memory.
for: [Machine]
log: 'rcu_(preempt|sched) (detected stalls|self-detected stall|kthread starved)|watchdog: BUG: soft lockup'
patterns:
  features: 'svm features: '
let:
  host: logged(run(self), features)
when:
  - check: '!field(self, "status.nodeRef").found'
    otherwise: The machine got past its stall and has a Node.
supports:
  - check: host.found && !host.text.contains("vgif")
    says: The runner's CPU lacks `vgif`
summary: The kernel of {{self}} stalls for lack of CPU as it boots, so its kubelet never starts.
fallback: true
unlike: [guest-image-pull, oom-killed]
remedy: Rerun, to land on another host. To fix it, use runners whose CPUs offer `vgif`, or that are not themselves virtual.
