id: crash-at-start
title: A container exits as soon as it starts
class: defect
about: >-
  The container ends with an error of its own, soon after each start. A kill by a probe or for memory, a lost lease, and a dependency
  that does not answer are other things.
for: [Pod]
let:
  death: exit(self)
  words: lastWords(self)
  elsewhere: >-
    "(?i)refused|time(d)? ?out|deadline|unavailable|unreachable|no route|no such host|UnknownHost|name resolution|not connected|(unable to|could not|cannot|can't|failed to) connect|link failure|reset by peer|EOF\\b|too many (connections|requests|open files)|leader ?election|renew lease|stopped leading|etcdserver|not permitted|unable to handle|no space left|closed the connection|connection closed|broken pipe|bad address|\\b50[234]\\b|rate limit|deadlock (detected|found)|could not serialize access"
  alone: size(items(field(self, "spec.containers"))) == 1 && field(self, "spec.hostNetwork").text != "true"
  callsItself: alone && words.text.matches(r'dial tcp (127\.0\.0\.1|\[::1\]|localhost):\d+.*refused')
  attempts: 'container(self).count + (owner(self).kind == "Job" ? size(siblings(self).filter(pod, trouble(pod).reason == "Crashed")) : 0)'
  repeats: attempts >= 2 || owner(self).kind == "Job" && trouble(owner(self)).status == "failing" || said(self, "CrashLoopBackOff|Back-off restarting").found
when:
  - check: trouble(self).reason == "Crashed" && trouble(self).status == "failing" && (self.gone || !(death.number in [0, 137, 143]))
    says: The container exits with an error
    quote: 'self.gone ? trouble(self) : death'
    otherwise: No container keeps exiting with an error of its own.
  - check: (repeats || !owner(self).found && field(self, "status.phase").text == "Failed" && missing(self, "It ran only once, so nothing shows that it fails every time.")) && death.lasted < duration("90s")
    otherwise: The container has not failed repeatedly, or ran for a good while first.
  - check: size(blockers(self)) == 0 && !said(self, "failed (liveness|startup) probe").found
    otherwise: It is killed by a probe, or waits for something else that is broken.
  - check: (words.found || missing(self, "The container's log does not say why it exits.")) && (callsItself || !words.text.matches(elsewhere))
    says: Its last words
    quote: words
    otherwise: Its last words are about something else that does not answer.
supports:
  - check: size(leadUp(self)) > 0
    says: An error just before that
    quote: leadUp(self)
summary: '{{self}} exits with code {{int(death.number)}} soon after {{attempts > 0 ? "each" : "its"}} start: `{{words}}`.'
key: '{{self.workload}} {{stableMessage(words.text)}}'
fallback: true
unlike: [oom-killed, lease-lost]
remedy: Fix the code or the settings that the quoted line names.
