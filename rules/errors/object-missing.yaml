id: object-missing
title: An object was not there when it was asked for
class: undetermined
about: >-
  If the object comes a moment later, the caller raced with whatever makes it. If it never comes, its name is wrong or its maker
  is broken.
error: (?i)\b(?P<kind>[a-z][a-z0-9.-]*) \\?"(?P<name>[a-z0-9][a-z0-9.:-]*)\\?" not found|no matching resources found
key: '{{self.label}} {{match.groups.kind}}'
passed:
  class: flake
  remedy: Rerun. To fix it, wait for the object to exist before using it, as `kubectl wait --for=create` does, and pick no Pod that is terminating.
persisted:
  class: defect
  outcome: suspected
  remedy: Correct the name, or find why what should make the object does not.
fallback: true
remedy: Find what should make the object, and whether it did so later.
