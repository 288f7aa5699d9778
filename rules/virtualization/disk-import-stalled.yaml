id: disk-import-stalled
title: The import of a VM's disk makes too little progress
class: infrastructure
about: The importer runs without an error, and is still not done after many minutes. The source or the storage is slow.
for: [DataVolume]
when:
  - check: field(self, "status.phase").text == "ImportInProgress" && self.age >= duration("8m")
    says: The import is still under way
    quote: '[field(self, "status.phase"), field(self, "status.progress")]'
  - check: onlyWaits(self)
summary: '{{self}} is at {{field(self, "status.progress")}} after {{self.age}}.'
outcome: suspected
remedy: Rerun. To fix it, serve the image from a cache inside the test environment.
