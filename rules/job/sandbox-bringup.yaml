id: sandbox-bringup
title: The test cluster never came up
class: infrastructure
about: The job ends before there is a cluster, so there is no snapshot to say why.
for: [Test]
patterns:
  down: 'bootstrap is not available yet|failed to create cluster: (failed to init node|could not find a log line|failed to join node)|Could not access KVM kernel module'
let:
  failure: 'said(self, down).found ? said(self, down) : logged(self, down)'
when:
  - check: failure.found
    says: The cluster does not come up
  - check: size(objects(self, "Node")) == 0
    otherwise: The cluster came up in the end.
summary: The test cluster did not come up in {{self}}, and nothing was collected that says why.
outcome: suspected
remedy: Rerun, unless the change touches how the cluster is made. Keep the machines' console logs, to see why next time.
