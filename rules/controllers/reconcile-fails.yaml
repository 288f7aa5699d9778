id: reconcile-fails
title: A controller fails on an object in the same way every time
class: defect
about: The controller's Pod is Ready, and only its log says why the object gets no further.
let:
  errors: loggedErrors(self)
when:
  - check: self.group.contains(".") && size(errors) > 0 && errors[0].count >= 3 && errors[0].lasted >= duration("15s") && size(blockers(self)) == 0
    says: Its controller fails on it again and again
    quote: errors[0]
  - check: '!errors.exists(e, mayPass(e) || e.text.contains("not found"))'
    otherwise: The error is one that may pass.
summary: '{{errors[0].object}} fails on {{self}} {{errors[0].count}} times over {{errors[0].lasted}}: `{{errors[0]}}`.'
key: '{{self.kind}} {{stableMessage(errors[0].text)}}'
outcome: suspected
fallback: true
remedy: Fix the object or the controller, as the quoted error asks.
