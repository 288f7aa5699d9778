id: error-persists
title: The same error comes again and again
class: defect
about: No rule knows the error. It has come at every attempt, and its words are not those of something that passes.
let:
  error: 'said(self, "^(Failed\\w*|\\w*(Failed|Error|Invalid\\w*)): (?s:.{25,})")'
when:
  - check: trouble(self).status == "failing" && trouble(self).reason != "Crashed" && error.found && error.count >= 3 && error.lasted >= duration("30s")
    says: It comes {{error.count}} times over {{error.lasted}}
    quote: error
  - check: size(blockers(self)) == 0 && !mayPass(error) && !error.text.matches("^FailedScheduling")
    otherwise: The error is one that may pass, or comes from something else.
summary: '{{self}} has failed {{error.count}} times over {{error.lasted}}: `{{error}}`.'
key: '{{self.kind}} {{self.workload}} {{stableMessage(error.text)}}'
outcome: suspected
fallback: true
remedy: Mend what the quoted error names.
