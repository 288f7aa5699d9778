id: ready-too-late
title: What the test needed came too late
class: flake
about: >-
  The object was not ready when the test failed, and became so afterwards with no change made to it. A change that makes it
  slower every time gives the same evidence, so compare the times with a green run if this recurs on one pull request.
patterns:
  awaitsLease: lock is held by
let:
  back: recovered(self)
  obstacle: 'said(self, "^(Failed|ProvisioningFailed|NetworkNotReady|NodeNotReady|Evicted|Preempted)\\w*: .{25,}")'
  words: lastWords(self)
  delays: 'self.kind == "Pod" && !self.gone ? probes(self).map(p, field(p, "initialDelaySeconds")).filter(d, d.number > 0 && duration(d.text + "s") >= complaint(self).lasted) : []'
when:
  - check: back.found && !(trouble(self).reason in ["OOMKilled", "CameTrue", "Replaced"]) && size(blockers(self)) == 0
    says: 'It {{trouble(self).reason == "Crashed" ? "fails as it starts" : !obstacle.found && trouble(self).time == back.time ? "becomes ready, too late" : "is not ready in time"}}'
    quote: 'obstacle.found ? obstacle : trouble(self)'
    otherwise: Nothing became ready only after the test had failed.
  - check: trouble(self).reason != "Crashed" || !self.gone && exit(self).lasted < duration("15s") && back.time > complaint(self).time - duration("2s") && (complaint(self).status != "" || mayPass(words))
    otherwise: 'It did not merely fail to start: it died while the test used it.'
  - check: complaint(self).lasted == duration("0s") || size(delays) == 0
    otherwise: Its probe does not begin before the wait has ended.
supports:
  - check: self.kind == "Pod" && trouble(self).reason == "Crashed" && words.found
    says: Why it failed to start
    quote: words
  - check: trouble(self).text.contains("its lease") && logged(self, awaitsLease).found
    says: It waits for its predecessor's lease to run out
  - check: said(self, "probe failed").found
    says: Its probe fails meanwhile
  - check: 'event(self, "^Pulled: Successfully").found'
    says: Its image is pulled
  - check: back.found
    says: It becomes ready with no change made to it
    quote: back
lost:
  from: complaint(self).time
  to: back.time
  what: The test has failed, and it is not ready yet
summary: '{{self}} was ready at {{back.time}}, {{back.time >= complaint(self).time + duration("500ms") ? string((back.time - complaint(self).time + duration("500ms")).getSeconds()) + "s after" : back.time > complaint(self).time - duration("3s") ? "just as" : "too late for what needed it, and before"}} the test failed{{obstacle.found ? "; until then: " + obstacle.text : ""}}.'
key: '{{self.workload}} {{obstacle.found ? obstacle.text.split(":")[0] : ""}}'
fallback: true
remedy: Rerun. To fix it, have the test wait for it, or wait longer; or shorten what held it up.
