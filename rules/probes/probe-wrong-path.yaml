id: probe-wrong-path
title: A probe asks for a path that the container does not serve
class: defect
about: The server is up, and answers the probe with 404, 405 or a demand for credentials.
for: [Pod]
message: '^Unhealthy: (?P<kind>\w+) probe failed: HTTP probe failed with statuscode: (?P<status>40[145])'
when:
  - check: match.count >= 5 || said(self, "failed (liveness|startup) probe").found
    otherwise: The probe has failed only a few times, as it may while routes are being set up.
summary: The {{match.groups.kind.lowerAscii()}} probe of {{self}} is answered with HTTP {{match.groups.status}}.
key: '{{self.workload}}'
supersedes: [probe-kills-slow-start]
passed:
  class: defect
remedy: Correct the probe's path, or exempt it from authentication.
