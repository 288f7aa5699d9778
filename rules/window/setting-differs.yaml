id: setting-differs
title: An object has another setting than the test wants
class: defect
about: >-
  The field is not of the status, and had the same wrong value from the wait to the snapshot. A controller that missed one update
  leaves the same evidence.
when:
  - check: trouble(self).reason == "OtherValue" && !complaint(self).status.contains(".status.") && size(blockers(self)) == 0
    says: Its value
    quote: trouble(self)
summary: '{{self}} {{trouble(self)}}.'
key: '{{self.kind}} {{self.workload}} {{complaint(self).status}}'
outcome: suspected
fallback: true
remedy: Make the test and whatever writes the field agree.
