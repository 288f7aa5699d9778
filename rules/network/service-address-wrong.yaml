id: service-address-wrong
title: A Pod is set up to call a Service by a wrong name or port
class: defect
about: An address in the Pod's environment names no Service and is a slip away from one, or names a port that the Service does not have.
for: [Pod]
state: any
patterns:
  unanswered: 'no such host|DNS resolution failed|UnknownHostException|Name or service not known|failed to connect to all addresses|UnableToConnect|name resolver error|connection refused'
let:
  lines: loggedByPods(self, unanswered).filter(line, line.object.ns == self.ns)
  wrong: addresses(self).filter(a, a.status in ["misspelt", "wrong-port"])
  direct: lines.filter(line, line.text.contains(wrong[0].groups.host))
  nearby: lines.filter(line, line.object == self || line.text.contains(self.workload) || line.text.contains(wrong[0].object.name))
when:
  - check: '!self.gone && size(wrong) > 0'
    says: The address that the Pod is given
    quote: wrong[0]
  - check: size(direct + nearby) > 0 || trouble(self).found || self.age < duration("30m")
    says: Calls fail
    quote: 'size(direct) > 0 ? [direct[0]] : size(nearby) > 0 ? [nearby[0]] : []'
    otherwise: The Pod has long been healthy with that address, so it does not use it.
  - check: size(direct + nearby) > 0 || missing(self, "No log shows a call to that address failing.")
summary: >-
  {{self}} is set up to call `{{wrong[0]}}`, but {{wrong[0].status == "misspelt" ? "there is no such Service; the nearest is" : "that is no port of"}}
  {{wrong[0].object}}.
key: '{{self.workload}} {{wrong[0].object.workload}}'
supersedes: [name-not-resolved]
remedy: Correct the address in the Pod's environment.
