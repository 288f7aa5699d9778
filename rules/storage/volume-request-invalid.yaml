id: volume-request-invalid
title: The storage driver rejects the claim as invalid
class: defect
about: The driver answers, and does not accept the class's parameters, or the claim's access mode, volume mode or size.
for: [PersistentVolumeClaim]
message: '^ProvisioningFailed: .*(code = (InvalidArgument|OutOfRange)|only supports|does not support block volume)'
summary: The storage driver rejects what {{self}} asks for.
key: '{{self.workload}}'
supersedes: [storage-provisioning]
unlike: [storage-provisioning]
remedy: Change the claim or its StorageClass as the message asks.
