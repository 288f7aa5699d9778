id: probe-wrong-protocol
title: A probe speaks another protocol than its container
class: defect
about: An HTTP probe meets gRPC, TLS or something else, or the other way round.
for: [Pod]
let:
  garbled: >-
    said(self, "^Unhealthy: (?P<kind>\\w+) probe .*(malformed HTTP|HTTP response to HTTPS client|does not look like a TLS handshake|HTTP request to an HTTPS server|does not implement the grpc health)")
  odd: >-
    probes(self).filter(p, p.status == "failing" && p.count >= 3 && p.groups.method in ["httpGet", "grpc"] && !p.text.matches("statuscode|unhealthy") &&
    probes(self).exists(q, q.status == "passing" && q.number == p.number && q.groups.method in ["httpGet", "grpc"] && q.groups.method != p.groups.method))
when:
  - check: garbled.found || !self.gone && size(odd) > 0
    says: The probe cannot make sense of the answer
    quote: 'garbled.found ? garbled : odd[0]'
summary: 'The {{(garbled.found ? garbled.groups.kind : odd[0].reason).lowerAscii()}} probe of {{self}} speaks a protocol that its port does not.'
key: '{{self.workload}}'
supersedes: [host-pod-datapath, probe-kills-slow-start, probe-too-strict]
passed:
  class: defect
remedy: Give the probe the right `scheme`, or use a `grpc` or `tcpSocket` probe.
