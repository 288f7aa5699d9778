id: disk-import-failure
title: The download of a VM's disk image breaks off
class: infrastructure
about: CDI's importer loses its connection part of the way through, and starts again from nothing. The VM waits in Provisioning.
for: [Pod, DataVolume]
state: any
patterns:
  broken: >-
    Unable to (process data|transfer source data|connect to \w+ data source).*(stream error|unexpected EOF|connection reset|i/o timeout|handshake timeout|got (50[0234]|429))
let:
  ending: dying(self, "Unable to (process|transfer source) data.*(stream error|unexpected EOF|connection reset|i/o timeout|got (50[0234]|429))")
  failure: 'self.kind != "Pod" ? said(self, broken) : logged(self, broken).found || !trouble(self).found ? logged(self, broken) : ending'
when:
  - check: failure.recent || self.kind == "Pod" && trouble(self).reason == "Crashed" && ending.found
    says: The importer's download breaks off
    quote: failure
  - check: trouble(self).found || trouble(owner(self)).found
    otherwise: The import succeeded in the end.
  - check: '![self].exists(o, o.kind == "Pod" && !o.gone && exit(o).reason == "OOMKilled") && !failure.text.contains(".svc")'
    otherwise: The importer is killed for memory, or its source is inside the cluster.
explains: 'trouble(self).found ? [self] : [owner(self)]'
summary: The download that {{self}} makes breaks off, so the disk is never ready and its VM never starts.
supersedes: [disk-import-stalled]
unlike: [oom-killed, disk-image-missing]
remedy: Rerun. To fix it, serve the image from a cache inside the test environment.
