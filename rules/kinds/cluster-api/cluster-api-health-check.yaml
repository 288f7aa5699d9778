id: cluster-api-health-check
kinds: [MachineHealthCheck]
groups: [cluster.x-k8s.io]
about: Its conditions and warnings are about the Machines that it watches.
health:
  - when: "true"
    is: healthy
