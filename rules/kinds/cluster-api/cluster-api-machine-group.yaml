id: cluster-api-machine-group
kinds: [MachineSet, MachineDeployment, MachinePool]
groups: [cluster.x-k8s.io]
about: A group can be Ready while its phase says otherwise.
phase:
  despiteReady: true
