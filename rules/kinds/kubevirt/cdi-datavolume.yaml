id: cdi-datavolume
kinds: [DataVolume]
groups: [cdi.kubevirt.io]
about: A DataVolume fills the claim of its name. Defined in kubevirt/containerized-data-importer.
expectsStatus: "true"
parts:
  - name: "{{ self.name }}"
    kind: PersistentVolumeClaim
