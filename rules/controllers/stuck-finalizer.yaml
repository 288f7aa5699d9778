id: stuck-finalizer
title: A deletion is held up by a finalizer
class: undetermined
about: >-
  The object has been terminating for minutes, and nothing inside it is. The controller that owns the finalizer is gone, or
  cannot finish. Leftovers of earlier tests look the same, so it is only suspected unless the test waited for a deletion.
let:
  finalizers: items(field(self, "metadata.finalizers")) + items(field(self, "spec.finalizers"))
  remains: said(self, "(?i)remain|finalizer|discovery|drain|evict")
  held: 'said(self, "finalizers remaining: (?P<finalizer>[^ ]+)")'
when:
  - check: trouble(self).reason == "Terminating" && trouble(self).status == "waiting" && size(finalizers) > 0
    says: It {{trouble(self)}}, and still has a finalizer
    quote: '[trouble(self), finalizers[0]]'
  - check: size(blockers(self)) == 0
  - check: said(test(self), "(?i)delet|terminat|clean|still exist|be gone|removed|uninstall").found || missing(self, "Nothing shows that the test waited for this deletion.")
    says: The test waited for a deletion
supports:
  - check: remains.found
    says: What it waits for
  - check: held.found
    says: The finalizers that hold what is inside it
  - check: self.kind != "Pod" && lastWords(self).found
    says: Its controller's last error
summary: '{{self}} {{trouble(self)}}, held by the finalizer `{{held.found ? held.groups.finalizer : finalizers[0].text}}`.'
key: '{{self.kind}} {{finalizers[0]}}'
persisted:
  class: defect
remedy: >-
  Find the controller that owns the finalizer, and read its log. If it was uninstalled first, delete its objects before it.
