id: quota-refuses
title: A ResourceQuota refuses a request
class: defect
about: A quota that has room again a moment later was held by something on its way out.
error: 'exceeded quota: (?P<quota>[a-z0-9.-]+), requested'
when:
  - check: '!troubled(self).exists(o, trouble(o).reason == "Terminating") || missing(self, "Objects that are being deleted may still count against the quota.")'
key: '{{self.label}}'
passed:
  class: flake
  remedy: Rerun. To fix it, have each test wait until its objects are gone.
fallback: true
remedy: Ask for less, or raise the quota.
