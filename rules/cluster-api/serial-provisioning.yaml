id: serial-provisioning
title: Workers are created one after another
class: flake
about: >-
  All replicas were asked for at once, yet the next Machine is created minutes after the last became ready, so that
  boots that should overlap add up and overrun the test's budget.
for: [MachineSet]
let:
  gap: idle(self)
  parent: owner(self)
  autoscaled: '[self, parent].exists(o, items(field(o, "metadata.annotations")).exists(a, a.key.contains("autoscaler-node-group")))'
  rolling: owned(parent).exists(o, o.kind == "MachineSet" && o != self)
  scale: event(parent, "^SuccessfulScale")
  rescaled: >-
    scale.found && scale.time > gap.time || items(field(parent, "metadata.managedFields")).exists(entry,
    field(entry, "fieldsV1.f:spec.f:replicas").found && field(entry, "time").found &&
    field(entry, "time").time > gap.time && field(entry, "time").time <= gap.until)
  quiet: silence(self)
when:
  - check: gap.lasted >= duration("90s") && gap.until > start
    says: Every Machine so far is ready, and no other is created for {{gap.lasted}}
    quote: gap
    otherwise: No set of Machines stood idle between one Machine and the next.
  - check: '!autoscaled && !rolling && !rescaled'
    otherwise: An autoscaler, a rollout or a change of replicas asked for one Machine at a time.
  - check: onlyWaits(self)
    otherwise: A Machine of the set has failed for a reason of its own.
  - check: '!illegible(self).found || missing(self, "The log of its controller cannot be read, and may hold another reason for the pause.")'
supports:
  - check: gap.object.found
    says: The next Machine is created
    quote: '[field(gap.object, "metadata.name"), field(gap.object, "metadata.creationTimestamp")]'
  - check: field(self, "spec.replicas").number > 1
    says: All were asked for from the start
  - check: quiet.found && quiet.lasted >= duration("1m") && quiet.time < gap.until && quiet.until > gap.time
    says: '{{controller(self)}} logs nothing about the set for {{quiet.lasted}} from {{quiet.time}}'
    quote: lastReconcile(self)
lost:
  from: gap.time
  to: gap.until
  what: No Machine is being provisioned
summary: >-
  {{self}} wanted {{field(self, "spec.replicas")}} Machines, but created {{gap.object}} only {{gap.lasted}} after the
  one before was ready.
unlike: [paced-provisioning, controller-restarted, stuck-controller]
remedy: >-
  Rerun. To fix it, read the MachineSet controller's log for the idle gap (a preflight check, a backoff, a restart), or
  give the test time for each boot in turn.
