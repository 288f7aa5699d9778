id: kubevirt-vmi
kinds: [VirtualMachineInstance]
groups: [kubevirt.io]
about: An instance owns the Pod that it runs in. One that is paused is not Ready, by design.
health:
  - when: condition(self, "Paused").status == "True" && condition(self, "Paused").reason == "PausedByUser"
    is: healthy
needs:
  - refs: spec.volumes.dataVolume
    kind: DataVolume
uses:
  - refs: spec.volumes.persistentVolumeClaim.claimName
    kind: PersistentVolumeClaim
