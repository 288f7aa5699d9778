id: paced-provisioning
title: Workers come one at a time because they were told to
class: undetermined
about: The look-alike of `serial-provisioning`, in which an autoscaler or a rollout sets the pace.
for: [MachineSet]
let:
  gap: idle(self)
  limits: items(field(owner(self), "metadata.annotations")).filter(a, a.key.contains("autoscaler-node-group"))
  rolling: owned(owner(self)).exists(o, o.kind == "MachineSet" && o != self)
when:
  - check: gap.lasted >= duration("90s") && gap.until > start
    says: Every Machine so far is ready, and no other is created for {{gap.lasted}}
    quote: gap
  - check: size(limits) > 0 || rolling
    says: 'The pace is set by {{rolling ? "a rollout" : "an autoscaler"}}'
    quote: limits + [field(owner(self), "spec.strategy.rollingUpdate.maxSurge"), field(gap.object, "metadata.name")]
    otherwise: Neither an autoscaler nor a rollout governs the set.
  - check: onlyWaits(self)
lost:
  from: gap.time
  to: gap.until
  what: The next Machine has not been asked for
summary: '{{self}} grew one Machine at a time, as {{rolling ? "its rollout strategy" : "the autoscaler"}} asked, and stood idle for {{gap.lasted}}.'
key: '{{rolling ? "rollout" : "autoscaler"}}'
unlike: [serial-provisioning]
remedy: Ask for all workers at once (the autoscaler's minimum size, or `maxSurge`), or give the test time for each boot in turn.
