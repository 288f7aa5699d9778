id: admission-denied
title: An admission policy denies the object
class: defect
about: A webhook, a ValidatingAdmissionPolicy or Pod Security answered, and said no. Denials that a passing test provokes are never seen here.
error: >-
  admission webhook \\?"(?P<policy>[^"\\]+)\\?" denied the request|ValidatingAdmissionPolicy '(?P<policy>[^']+)'.* denied request|forbidden: violates (?P<policy>PodSecurity) \\?"
when:
  - check: '!match.text.matches("(?i)time(d )?out|deadline exceeded|connection refused|etcdserver")'
    otherwise: The webhook itself met a fault.
summary: '`{{match.groups.policy}}` denies a request of {{self}}.'
key: '{{match.groups.policy}} {{self.workload}}'
passed:
  class: flake
  remedy: Rerun. The policy let the same request through a moment later, so wait for what it checks.
unlike: [webhook-not-ready]
remedy: Change the object as the message asks, or change the policy.
