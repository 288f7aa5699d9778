id: namespace-terminating
title: What an earlier test made was still being deleted
class: flake
about: >-
  Deletion takes a moment, and a test that uses the same name at once races with it. A deletion that is stuck fails every time.
for: [Test]
error: 'because it is being terminated|object is being deleted: .* already exists|while custom resource definition is terminating'
when:
  - check: '!troubled(self).exists(o, trouble(o).reason == "Terminating") || missing(self, "A deletion is stuck, and may never end.")'
key: '{{self.label}}'
persisted:
  class: undetermined
  remedy: Find the finalizer that holds up the deletion.
remedy: Rerun. To fix it, give each test names of its own, or wait until the old objects are gone.
