id: kubevirt-vm
kinds: [VirtualMachine]
groups: [kubevirt.io]
about: A machine runs as the instance of its name, once its disks are there. Defined in kubevirt/api.
health:
  - when: field(self, "status.printableStatus").text in ["Stopped", "Paused"]
    is: healthy
phase:
  fields: [status.printableStatus]
parts:
  - name: "{{ self.name }}"
    kind: VirtualMachineInstance
needs:
  - refs: spec.template.spec.volumes.dataVolume
    kind: DataVolume
uses:
  - refs: spec.template.spec.volumes.persistentVolumeClaim.claimName
    kind: PersistentVolumeClaim
