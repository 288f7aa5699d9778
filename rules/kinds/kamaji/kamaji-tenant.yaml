id: kamaji-tenant
kinds: [TenantControlPlane]
groups: [kamaji.clastix.io]
about: >-
  A control plane that runs as a Deployment, and keeps its data in a DataStore. Its status copies that Deployment's.
  Defined in clastix/kamaji.
phase:
  fields: [status.kubernetesResources.version.status]
suppliesNodes: "true"
parts:
  - name: "{{ self.name }}"
    kind: Deployment
uses:
  - refs: spec.dataStore
    kind: DataStore
