id: spec-refused
title: A controller refuses an object's spec
class: defect
about: >-
  The reason of its condition says that the spec is at fault, or `Stalled` says that it has stopped trying. A reference to something
  that is yet to come does not count.
let:
  named: 'said(self, r"^\w*(Invalid|Unsupported|NotSupported|Misconfigur|Validation(Failed|Error)|Bad(Config|Spec)|Config(uration)?Error|NotAllowed|Immutable)\w*: (?s:.{10,})")'
  refusal: 'named.found || condition(self, "Stalled").status != "True" ? named : condition(self, "Stalled")'
when:
  - check: self.group.contains(".") && refusal.found && size(blockers(self)) == 0
    says: Its controller refuses it
    quote: refusal
  - check: '!mayPass(refusal) && !refusal.text.matches("(?i)not found|does not exist|missing|retries|attempt|not accepted|status: ")'
    otherwise: The refusal is about something that may yet come, or passes on another failure.
summary: '{{self}} is refused by its controller: `{{refusal}}`.'
key: '{{self.kind}} {{stableMessage(refusal.text)}}'
fallback: true
remedy: Change the spec as the message asks, or the controller if the spec is right.
