id: storage-provisioning
title: The storage driver fails to provision one volume
class: flake
about: >-
  One claim stays Pending while others of its class bind. LINSTOR says `ResourceExhausted` though its pools have room, or loops on DRBD
  metadata, which only a satellite's log shows.
for: [PersistentVolumeClaim]
message: '^ProvisioningFailed: .*(ResourceExhausted|Not enough available nodes|Failed to create meta-data|DeadlineExceeded|deadline exceeded|code = Aborted)'
patterns:
  metadata: 'Failed to create meta-data for DRBD volume'
let:
  class: field(self, "spec.storageClassName").text
  satellite: logged(self, metadata)
  bound: objects(self, "PersistentVolumeClaim").filter(c, field(c, "status.phase").text == "Bound" && field(c, "spec.storageClassName").text == class)
  drbd: satellite.found || match.text.contains("meta-data")
when:
  - check: size(blockers(self)) == 0
    otherwise: The storage driver's own Pods are in trouble.
  - check: drbd || size(bound) > 0 || missing(self, "No other claim of the class is bound, so the class may be unable to provision at all.")
    says: Other claims of the class are bound
    quote: 'size(bound) > 0 ? [field(bound[0], "status.phase")] : []'
  - check: drbd || !match.text.matches("(?i)deadline|Aborted") || match.text.contains("ResourceExhausted") || missing(self, "The driver's log does not say why it takes so long.")
supports:
  - check: satellite.found
    says: The driver loops on the volume's DRBD metadata
summary: '{{self}} stays Pending, because the driver of `{{class}}` {{drbd ? "cannot create its DRBD metadata" : "cannot place it"}}.'
key: '{{drbd ? "metadata" : match.text.contains("ResourceExhausted") || match.text.contains("Not enough") ? "placement" : "timeout"}}'
unlike: [storage-class-missing, disk-full]
remedy: Rerun. Track it against the storage driver, with its controller's and nodes' logs for that volume.
