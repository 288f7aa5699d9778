id: probe-kills-slow-start
title: A probe killed a database while it was initialising
class: flake
about: >-
  On a slow runner the first start outlasts the probe's budget. The kill leaves the data directory half made, so that later starts refuse
  even `root`. After two restarts the first log is gone, and a wrong password looks the same.
for: [Pod]
state: any
patterns:
  begun: 'Initializing database files|Installing MariaDB/MySQL system tables|running bootstrap script|performing post-bootstrap initialization'
  finished: 'init process (done|complete)'
  halfMade: 'Access denied for user ''root''|Table ''mysql\.\w+'' doesn''t exist|exists but is not empty'
let:
  kill: event(self, "failed (startup|liveness) probe")
  began: logged(self, begun)
  after: logged(self, halfMade)
when:
  - check: trouble(self).found && kill.found && (began.found && !logged(self, finished).found || after.found)
    says: The kubelet kills the container for its probe
    quote: '[event(self, "(Startup|Liveness) probe failed"), kill]'
    otherwise: No database was killed by a probe as it initialised.
  - check: exit(self).reason != "OOMKilled"
  - check: began.found || missing(self, "The log of the container's first start is gone, so a wrong password cannot be ruled out.")
    says: Its first start ends in the middle of initialising
    quote: began
supports:
  - check: after.found
    says: Later starts find the data half made
summary: '{{self}} was killed by its probe while it initialised its data, and has not recovered.'
key: '{{self.workload}}'
supersedes: [crash-at-start, database-login-refused, host-pod-datapath]
unlike: [database-login-refused, oom-killed]
remedy: Rerun. To fix it, give the startup probe a larger budget, and make initialisation start over when it was cut short.
