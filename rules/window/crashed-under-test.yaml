id: crashed-under-test
title: A container died of its own error while the test used it
class: defect
about: >-
  The Pod is Ready again by the snapshot, and only its last state and previous log tell of it. What made it exit will do so
  again.
for: [Pod]
let:
  words: lastWords(self)
when:
  - check: recovered(self).found && !self.gone && trouble(self).reason == "Crashed" && !(exit(self).number in [0, 137, 143, 255])
    says: The container exits with an error
    quote: exit(self)
  - check: size(blockers(self)) == 0 && (exit(self).lasted >= duration("15s") || complaint(self).status == "")
    otherwise: It only failed to start, or waited for something else.
  - check: (words.found || missing(self, "The log of the container that died was not collected.")) && !mayPass(words)
    says: Its last words
    quote: words
    otherwise: Its last words are about something else that did not answer.
summary: '{{self}} exited at {{exit(self).time}}, while the test used it: `{{words}}`.'
key: '{{self.workload}} {{stableMessage(words.text)}}'
passed:
  class: defect
remedy: Fix the code or the settings that the quoted line names.
