id: cluster-api-kubevirt
kinds: [KubevirtMachine]
groups: [infrastructure.cluster.x-k8s.io]
about: It stands for the VirtualMachine of its name, which it does not own.
parts:
  - name: "{{ self.name }}"
    kind: VirtualMachine
