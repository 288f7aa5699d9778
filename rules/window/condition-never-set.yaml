id: condition-never-set
title: The test waits for a condition that the object does not have
class: defect
about: The object is healthy, and its controller sets other conditions. `kubectl wait` waits for any name that it is given.
when:
  - check: trouble(self).reason == "NoSuchCondition" && size(blockers(self)) == 0 && size(loggedErrors(self)) == 0
    says: The conditions that it has
    quote: trouble(self)
  - check: '["Ready", "Available", "Complete"].exists(type, condition(self, type).status == "True") || missing(self, "The object is not ready in any other way either, so the condition may be yet to come.")'
summary: '{{self}} {{trouble(self)}}.'
key: '{{self.kind}} {{complaint(self).status}}'
remedy: Wait for a condition that this kind has, or have its controller set this one.
