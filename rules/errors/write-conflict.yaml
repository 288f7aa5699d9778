id: write-conflict
title: A write met a newer version of its object
class: flake
about: >-
  Someone else, usually a controller, wrote the object between a read and a write. A writer that keeps sending a stale or fixed
  `resourceVersion` fails every time.
error: >-
  the object has been modified; please apply|Operation cannot be fulfilled on resourcequotas|Precondition failed: UID in precondition
when:
  - check: self.kind == "Test" || match.count >= 5
    otherwise: Controllers meet a conflict now and then, and retry.
  - check: '!said(self, r''"resourceVersion":"\d+"'').found || missing(self, "The manifest that is applied holds a resourceVersion, and may always be stale.")'
key: '{{self.label}}'
persisted:
  class: defect
  remedy: 'Read the object again before each attempt: a retry with the same `resourceVersion` can never succeed.'
remedy: Rerun. To fix it, read the object again and retry on a conflict (`retry.RetryOnConflict`), or patch it.
