id: error-persists
title: The same error comes again and again
class: defect
about: >-
  No rule knows the error. It has come at every attempt, in events, in a condition or in a log, and its words are not those of something
  that passes.
let:
  stated: 'said(self, "^(Failed\\w*|\\w*(Failed|Error|Invalid\\w*)): (?s:.{25,})")'
  retried: '["Ready", "Synced", "Reconciled"].exists(type, condition(self, type).status == "False" && stated.text.startsWith(condition(self, type).reason + ": "))'
  stands: trouble(self).status == "failing" && stated.found && stated.lasted >= duration("30s") && (stated.count >= 3 || retried)
  logs: loggedErrors(self)
  repeats: size(logs) > 0 && logs[0].count >= 3 && logs[0].lasted >= duration("15s") && (self.kind != "Pod" || !self.gone && complaint(self).reason == "waited")
  errors: 'stands ? [stated] : repeats ? logs : []'
when:
  - check: size(errors) > 0 && trouble(self).reason != "Crashed" && size(blockers(self)) == 0
    says: It goes on for {{errors[0].lasted}}
    quote: errors[0]
  - check: '!errors.exists(e, mayPass(e) || e.text.matches(stands ? "^FailedScheduling" : "not found"))'
    otherwise: The error is one that may pass.
summary: '{{stands || errors[0].object == self ? self : errors[0].object}} has failed{{stands || errors[0].object == self ? "" : " on its " + self.kind + " " + self.name}} for {{errors[0].lasted}}: `{{errors[0]}}`.'
key: '{{self.kind}} {{self.workload}} {{stableMessage(errors[0].text)}}'
outcome: suspected
fallback: true
remedy: Mend what the quoted error names.
