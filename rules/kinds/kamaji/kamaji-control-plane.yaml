id: kamaji-control-plane
kinds: [KamajiControlPlane]
groups: [controlplane.cluster.x-k8s.io]
about: It stands for the TenantControlPlane of its name.
parts:
  - name: "{{ self.name }}"
    kind: TenantControlPlane
