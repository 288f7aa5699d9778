id: admission-denied
title: An admission policy denies the object
class: defect
about: A webhook, a ValidatingAdmissionPolicy or Pod Security answered, and said no. Denials that a passing test provokes are never seen here.
patterns:
  denial: >-
    admission webhook \\?"(?P<policy>[^"\\]+)\\?" denied the request|ValidatingAdmissionPolicy '(?P<policy>[^']+)'.* denied request|forbidden: violates (?P<policy>PodSecurity) \\?"
for: [Test, HelmRelease, Kustomization, Deployment, ReplicaSet, StatefulSet, DaemonSet, Job, DataVolume, VirtualMachine, VirtualMachineInstance, MachineSet, Cluster]
let:
  refusal: said(self, denial)
when:
  - check: refusal.found
    says: The request is denied
  - check: '!refusal.text.matches("(?i)time(d )?out|deadline exceeded|connection refused|etcdserver")'
    otherwise: The webhook itself met a fault.
summary: '`{{refusal.groups.policy}}` denies a request of {{self}}.'
key: '{{refusal.groups.policy}} {{self.workload}}'
unlike: [webhook-not-ready]
remedy: Change the object as the message asks, or change the policy.
