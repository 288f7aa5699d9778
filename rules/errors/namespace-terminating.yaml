id: namespace-terminating
title: What an earlier test made was still being deleted
class: flake
about: >-
  Deletion takes a moment, and a test that uses the same name at once races with it. A deletion that is stuck fails every time.
for: [Test]
error: 'because it is being terminated|object is being deleted: .* already exists|while custom resource definition is terminating|(?P<gone>object has been deleted|" not found)'
patterns:
  warned: which is currently being deleted
when:
  - check: match.groups.gone == "" || logged(self, warned).found
    says: It was applied over an object that was being deleted
    otherwise: Nothing shows that the object was already being deleted when the test applied it.
  - check: '!troubled(self).exists(o, trouble(o).reason == "Terminating") || missing(self, "A deletion is stuck, and may never end.")'
key: '{{self.label}}'
persisted:
  class: undetermined
  remedy: Find the finalizer that holds up the deletion.
supersedes: [object-missing]
remedy: Rerun. To fix it, give each test names of its own, or wait until the old objects are gone.
