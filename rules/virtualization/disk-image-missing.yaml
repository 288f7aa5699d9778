id: disk-image-missing
title: A VM's disk image does not exist
class: defect
about: The server answers CDI's importer with 404, 401 or 403.
for: [Pod, DataVolume]
patterns:
  refused: 'expected status code 200, got (?P<status>40[134])'
let:
  failure: 'self.kind == "Pod" ? logged(self, refused) : said(self, refused)'
when:
  - check: failure.recent
    says: The server refuses the importer
summary: The disk image of {{self}} is answered with HTTP {{failure.groups.status}}.
remedy: Correct the image's URL or version, or publish the image.
