id: field-pruned
title: The API server dropped a field that its schema lacks
class: defect
about: >-
  A write with an unknown field succeeds with a warning, and the field is gone. The CRD is older than the code, or the name
  is misspelt.
for: [Test]
patterns:
  dropped: unknown field \\?"(?P<path>[\w.\[\]]*\.(?P<name>\w+))\\?"
let:
  warning: logged(self, dropped)
when:
  - check: warning.found && complaint(self).groups.error == ""
    says: The field is dropped
    quote: warning
  - check: (self.name + " " + complaint(self).text).lowerAscii().contains(warning.groups.name.lowerAscii())
    otherwise: The test does not speak of that field.
summary: '{{self}} is about `{{warning.groups.path}}`, which the API server dropped as unknown.'
key: '{{warning.groups.path}}'
remedy: Regenerate and install the CRD, or correct the field's name.
